#pragma once

#include <ATen/ATen.h>

#include <cmath>

#include "framework/models/encoded.h"

namespace kdlab {

/// A dense layer of a head, with dropout on the encoder's states that go into it.
struct Projection {
  Projection(const std::string& name, int in, int out)
      : weight{name + ".weight", at::randn({out, in}) / std::sqrt(in)},
        bias{name + ".bias", at::zeros({out})} {}

  Tensor operator()(const Encoded& batch, const Tensor& states) const {
    return batch.compute.kernels->linear(at::dropout(states, batch.dropout, true), weight.working,
                                         bias.working);
  }

  Parameter weight;  // [out, in]
  Parameter bias;
};

}  // namespace kdlab

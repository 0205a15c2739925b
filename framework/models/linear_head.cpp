#include <ATen/ATen.h>

#include "framework/models/head.h"

namespace kdlab {
namespace {

class LinearHead : public Head {
 public:
  LinearHead(int width, int labels)
      : weight_{"classifier.weight", at::randn({labels, width}) * 0.02},
        bias_{"classifier.bias", at::zeros({labels})} {}

  std::vector<Parameter*> parameters() override { return {&weight_, &bias_}; }

  Tensor logits(const Encoded& batch) const override {
    return at::linear(at::dropout(batch.states, batch.dropout, true), weight_.working, bias_.working);
  }

 private:
  Parameter weight_;
  Parameter bias_;
};

}  // namespace

std::unique_ptr<Head> make_linear_head(int width, int labels) {
  return std::make_unique<LinearHead>(width, labels);
}

}  // namespace kdlab

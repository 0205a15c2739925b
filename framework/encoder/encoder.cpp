#include "framework/encoder/encoder.h"

#include <ATen/ATen.h>

#include <span>

#include "framework/encoder/positions.h"

namespace kdlab {

Tensor Encoder::dense(const Tensor& rows, const Module& module) const {
  if (module.packed) return module.packed->apply(rows.to(row_type_), module.bias.working);
  const auto linear =
      compute_.training == Precision::int16 ? compute_.kernels->int16_linear : compute_.kernels->linear;
  return linear(rows.to(row_type_), module.weight.working, module.bias.working);
}

/// In fp32.
Tensor Encoder::normalize(const Tensor& rows, const Module& norm) const {
  if (!norm.present()) return rows;
  return at::layer_norm(rows.to(at::kFloat), {rows.size(1)}, norm.weight.working, norm.bias.working,
                        architecture_.epsilon);
}

Tensor Encoder::add_norm(const Tensor& rows, const Tensor& residual, const Module& norm,
                         double dropout) const {
  return compute_.kernels->add_norm(rows, residual, norm.weight.working, norm.bias.working,
                                    architecture_.epsilon, dropout);
}

Tensor Encoder::embed(const Batch& batch) const {
  Tensor rows;
  if (architecture_.position_kind == PositionKind::relative ||
      architecture_.position_kind == PositionKind::rotary) {
    rows = normalize(words_(batch.ids), embedding_norm_);
  } else {
    Tensor offsets =
        compute_.pick(positions_.weight.working, batch.packing.positions(architecture_.first_position));
    if (token_types_.present()) offsets = offsets + token_types_.weight.working[0];
    rows = add_norm(words_(batch.ids), offsets, embedding_norm_, 0);
  }
  rows = at::dropout(rows, dropout_, true).to(state_type());
  return embedding_projection_.present() ? dense(rows, embedding_projection_) : rows;
}

Encoder::Pass Encoder::start_pass(const Packing& packing, bool ordered) const {
  Pass pass{.packing = packing, .ordered = ordered};
  if (architecture_.position_kind != PositionKind::relative) return pass;
  pass.distance_rows = bucket_distances(architecture_, std::max(packing.longest() - 1, 0));
  if (!ordered) std::ranges::fill(pass.distance_rows, architecture_.buckets);  // the row of the distance 0
  // Each layer multiplies these embeddings too, so only those that can occur are taken along.
  const int64_t first = pass.distance_rows.front();
  pass.distances =
      normalize(positions_.weight.working.slice(0, first, pass.distance_rows.back() + 1), positions_norm_);
  for (int64_t& row : pass.distance_rows) row -= first;
  return pass;
}

Tensor Encoder::attend(const Layer& layer, Tensor rows, const Pass& pass) const {
  AttentionOptions options{.heads = architecture_.heads,
                           .dropout = dropout_,
                           .distance_rows = pass.distance_rows,
                           .cache = pass.cache};
  if (pass.ordered) {
    options.window = layer.window;
    options.rotation = layer.rotation;
  }
  // Distances get their queries and keys from the same weights as tokens, and so from the same matmul.
  if (pass.distances.defined())
    rows = at::cat({rows, at::dropout(pass.distances, dropout_, true).to(row_type_)});
  return compute_.kernels->attention(dense(rows, layer.qkv), pass.packing, options);
}

Tensor Encoder::apply(const Layer& layer, Tensor states, const Pass& pass, const Tensor& wanted) const {
  // A layer is two blocks, each of which is added to the states. The norm comes before the block, or after
  // the sum.
  const auto input = [&](const Module& norm) {
    return architecture_.pre_norm ? normalize(states, norm) : states;
  };
  const auto add = [&](const Tensor& block, const Module& norm) {
    states = architecture_.pre_norm ? states + at::dropout(block, dropout_, true)
                                    : add_norm(block, states, norm, dropout_);
  };
  Tensor attended = attend(layer, input(layer.attention_norm), pass);
  if (wanted.defined()) {
    states = pick_rows(states, wanted);
    attended = pick_rows(attended, wanted);
  }
  add(dense(attended, layer.attention_output), layer.attention_norm);
  const auto activate = architecture_.gated ? compute_.kernels->gated_gelu : compute_.kernels->gelu;
  add(dense(activate(dense(input(layer.feed_forward_norm), layer.up)), layer.down), layer.feed_forward_norm);
  return states;
}

Tensor Encoder::output(Tensor states) const {
  states = normalize(states, final_norm_);
  if (!transform_.present()) return states;
  return normalize(compute_.kernels->gelu(dense(states, transform_)), transform_norm_);
}

Tensor Encoder::forward(const Batch& batch, int top_layers) const {
  const int last = architecture_.layers - top_layers - 1;
  const Pass pass = start_pass(batch.packing, /*ordered=*/true);
  Tensor states = embed(batch);
  for (const Layer& layer : std::span(layers_).first(last)) states = apply(layer, states, pass);
  states = apply(layers_[last], states, pass, compute_.indices(batch.rows));
  // A head adds embeddings of its own to these states before finish(), and counts on their being of BERT's
  // size.
  return top_layers > 0 ? states / architecture_.state_scale : output(states);
}

Tensor Encoder::finish(const Tensor& states, const Packing& packing, int top_layers) const {
  const Pass pass = start_pass(packing, /*ordered=*/false);
  Tensor rows = (states * architecture_.state_scale).to(state_type());
  for (const Layer& layer : std::span(layers_).last(top_layers)) rows = apply(layer, rows, pass);
  return output(rows);
}

}  // namespace kdlab

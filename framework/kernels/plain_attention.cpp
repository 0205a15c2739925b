#include "framework/kernels/plain_attention.h"

#include <ATen/ATen.h>

#include <cmath>
#include <limits>

namespace kdlab {
namespace {

Tensor on_device_of(const Tensor& other, const std::vector<int64_t>& indices) {
  return at::tensor(indices).to(other.device(), at::kLong, /*non_blocking=*/true);
}

/// x [sequence, head, row, feature], each row turned by the angles of its position.
Tensor rotated(const Tensor& x, const Tensor& rotation) {
  const auto angles = rotation.narrow(0, 0, x.size(2)).chunk(2, 1);  // cosines, sines
  const auto halves = x.chunk(2, 3);
  return at::cat(
             {halves[0] * angles[0] - halves[1] * angles[1], halves[1] * angles[0] + halves[0] * angles[1]},
             3)
      .to(x.scalar_type());
}

/// The terms that relative positions add to the scores: [sequence, head, query, key]. Queries and keys are
/// [sequence, head, row, feature], and `distances` is qkv's rows for them.
Tensor relative_scores(const Tensor& queries, const Tensor& keys, const Tensor& distances,
                       const AttentionOptions& options) {
  const int64_t length = queries.size(2);
  const Tensor positions = at::arange(length, queries.options().dtype(at::kLong));
  const Tensor index =  // [query, key]: the row of their distance
      on_device_of(queries, options.distance_rows)
          .take(positions.unsqueeze(1) - positions + std::ssize(options.distance_rows) / 2);
  const Tensor parts =  // [3, head, feature, distance]
      distances.view({distances.size(0), 3, options.heads, -1}).permute({1, 2, 3, 0});
  const std::vector<int64_t> shape{queries.size(0), options.heads, length, length};
  return at::matmul(queries, parts[1]).gather(3, index.expand(shape)) +
         at::matmul(keys, parts[0]).gather(3, index.t().expand(shape)).transpose(2, 3);
}

/// Attention for the sequences from `first` up to `last`: [their rows, width].
Tensor attend_padded(const Tensor& qkv, const Packing& packing, int first, int last,
                     const AttentionOptions& options) {
  const int64_t count = last - first;
  int64_t longest = 0;
  for (int s = first; s < last; ++s) longest = std::max<int64_t>(longest, packing.length(s));
  if (longest > 512 && count > 1) {  // padding many short ones to such a length could exhaust the memory
    const int middle = (first + last) / 2;
    return at::cat({attend_padded(qkv, packing, first, middle, options),
                    attend_padded(qkv, packing, middle, last, options)});
  }

  std::vector<int64_t> indices;  // of each packed row among the padded ones
  for (int s = first; s < last; ++s) {
    for (int i = 0; i < packing.length(s); ++i) indices.push_back((s - first) * longest + i);
  }
  const Tensor positions = on_device_of(qkv, indices);
  const auto booleans = qkv.options().dtype(at::kBool);
  const Tensor real = at::zeros({count * longest}, booleans).index_fill_(0, positions, true);
  auto parts = at::zeros({count * longest, qkv.size(1)}, qkv.options())
                   .index_copy(0, positions, qkv.slice(0, packing.starts[first], packing.starts[last]))
                   .view({count, longest, 3, options.heads, -1})
                   .permute({2, 0, 3, 1, 4})
                   .unbind();  // each [sequence, head, row, feature]
  if (options.rotation.defined()) {
    for (const int part : {0, 1}) parts[part] = rotated(parts[part], options.rotation);
  }

  Tensor mask = real.view({count, 1, 1, longest});  // the keys that each query sees
  if (options.window > 0) {
    const Tensor near = at::ones({longest, longest}, booleans).triu_(-options.window).tril_(options.window);
    mask = (mask & near) | ~real.view({count, 1, longest, 1});  // padding too must see something
  }
  const bool relative = !options.distance_rows.empty();
  const double scale = 1 / std::sqrt((relative ? 3 : 1) * parts[0].size(3));
  if (relative) {  // a mask of numbers is added to the scores
    mask = (relative_scores(parts[0], parts[1], qkv.slice(0, packing.starts.back()), options) * scale)
               .masked_fill(~mask, -std::numeric_limits<double>::infinity());
  }
  return at::scaled_dot_product_attention(parts[0], parts[1], parts[2], mask, options.dropout,
                                          /*is_causal=*/false, scale)
      .transpose(1, 2)
      .reshape({count * longest, -1})
      .index_select(0, positions);
}

}  // namespace

Tensor plain_attention(const Tensor& qkv, const Packing& packing, const AttentionOptions& options) {
  return attend_padded(qkv, packing, 0, packing.sequences(), options);
}

}  // namespace kdlab

#include "framework/kernels/plain_attention.h"

#include <ATen/ATen.h>

#include <cmath>
#include <format>
#include <limits>

#include "framework/kernels/indices.h"

namespace kdlab {
namespace {

/// The sequences from `first` up to `last`, each padded to the length of the longest.
class PaddedSequences {
 public:
  PaddedSequences(const Packing& packing, int first, int last, const AttentionOptions& options)
      : packing_(packing), first_(first), last_(last), options_(options) {
    for (int s = first; s < last; ++s) length_ = std::max(length_, packing.length(s));
  }

  /// qkv: the rows of all sequences. distances: its rows for relative positions. -> [their rows, width]
  Tensor attend(const Tensor& qkv, const Tensor& distances) const {
    if (length_ > 512 && count() > 1) {  // padding many short ones to such a length could exhaust the memory
      const int middle = (first_ + last_) / 2;
      return at::cat({PaddedSequences(packing_, first_, middle, options_).attend(qkv, distances),
                      PaddedSequences(packing_, middle, last_, options_).attend(qkv, distances)});
    }
    const auto parts = pick_rows(qkv, packed_rows(qkv.device()))
                           .view({count(), length_, 3, options_.heads, -1})
                           .permute({2, 0, 3, 1, 4})
                           .unbind();  // each [sequence, head, row, feature]
    const bool relative = !options_.distance_rows.empty();
    const double scale = 1 / std::sqrt((relative ? 3 : 1) * parts[0].size(3));
    Tensor bias = mask(qkv.options());
    if (relative) bias = bias.add(relative_scores(parts[0], parts[1], distances), scale);
    const Tensor attended = at::scaled_dot_product_attention(parts[0], parts[1], parts[2], bias,
                                                             options_.dropout, /*is_causal=*/false, scale);
    return pick_rows(attended.transpose(1, 2).reshape({count() * length_, -1}), padded_rows(qkv.device()));
  }

 private:
  int64_t count() const { return last_ - first_; }

  template <class Make>
  Tensor once(const std::string& name, const Make& make) const {
    return cached(options_, std::format("{} {} {}", name, first_, last_), make);
  }

  /// For each padded row, its packed row. Padding repeats the last of its sequence.
  Tensor packed_rows(at::Device device) const {
    return once("packed rows", [&] {
      std::vector<int> rows;
      for (int s = first_; s < last_; ++s) {
        for (int i = 0; i < length_; ++i)
          rows.push_back(packing_.starts[s] + std::min(i, packing_.length(s) - 1));
      }
      return upload(rows, device);
    });
  }

  /// For each packed row, its padded row.
  Tensor padded_rows(at::Device device) const {
    return once("padded rows", [&] {
      std::vector<int> rows;
      for (int s = first_; s < last_; ++s) {
        for (int i = 0; i < packing_.length(s); ++i) rows.push_back((s - first_) * length_ + i);
      }
      return upload(rows, device);
    });
  }

  /// [sequence, 1, query or 1, key]: 0 for the keys that a query sees, and minus infinity for the others.
  Tensor mask(const at::TensorOptions& like) const {
    const int window = options_.window;
    return once(std::format("mask {}", window), [&] {
      std::vector<int> lengths;
      for (int s = first_; s < last_; ++s) lengths.push_back(packing_.length(s));
      const Tensor positions = at::arange(length_, like.dtype(at::kLong));
      Tensor hidden = positions >= upload(lengths, like.device()).view({-1, 1, 1, 1});
      if (window > 0) {
        const Tensor far = (positions.unsqueeze(1) - positions).abs() > window;
        hidden = (hidden | far) & ~hidden.transpose(2, 3);  // padding too must see something
      }
      return at::zeros(hidden.sizes(), like).masked_fill_(hidden, -std::numeric_limits<double>::infinity());
    });
  }

  /// The terms that relative positions add to the scores: [sequence, head, query, key].
  Tensor relative_scores(const Tensor& queries, const Tensor& keys, const Tensor& distances) const {
    const int64_t reach = length_ - 1;
    const Tensor rows = once("distance rows", [&] {
      const auto zero = options_.distance_rows.begin() + std::ssize(options_.distance_rows) / 2;
      return upload({zero - reach, zero + reach + 1}, queries.device());
    });
    const auto parts =  // each [head, feature, distance from -reach to reach]
        pick_rows(distances, rows)
            .view({2 * reach + 1, 3, options_.heads, -1})
            .permute({1, 2, 3, 0})
            .unbind();
    // A row is scored against all distances. Its score for another row is in the column reach + other - own,
    // so each row of the result starts one column further to the left.
    const auto by_row = [&](const Tensor& own, const Tensor& by_distance) {
      const Tensor scores = at::matmul(own, by_distance).contiguous();
      return scores.as_strided({count(), options_.heads, length_, length_},
                               {scores.stride(0), scores.stride(1), 2 * reach, 1}, reach);
    };
    return by_row(queries, parts[1].flip(2)) + by_row(keys, parts[0]).transpose(2, 3);
  }

  const Packing& packing_;
  int first_;
  int last_;
  const AttentionOptions& options_;
  int length_ = 0;
};

/// [2, rows, 3, 1, 2, size / 2]: what each row's queries, keys and values are multiplied by, and what their
/// swapped halves are. Values stay as they are.
Tensor rotation_factors(const Packing& packing, const Tensor& rotation) {
  const auto angles = rotation.index_select(0, upload(packing.positions(), rotation.device())).chunk(2, 1);
  const Tensor& cos = angles[0];
  const Tensor& sin = angles[1];
  const Tensor one = at::ones_like(cos);
  const Tensor zero = at::zeros_like(cos);
  return at::stack(
             {at::cat({cos, cos, cos, cos, one, one}, 1), at::cat({-sin, sin, -sin, sin, zero, zero}, 1)})
      .view({2, cos.size(0), 3, 1, 2, cos.size(1)});
}

}  // namespace

Tensor rotated(const Tensor& qkv, const Packing& packing, const AttentionOptions& options) {
  const int64_t rows = packing.starts.back();
  Tensor own = rows == qkv.size(0) ? qkv : qkv.slice(0, 0, rows);
  if (!options.rotation.defined()) return own;
  const Tensor factors = cached(options, std::format("rotation {}", options.rotation.const_data_ptr()),
                                [&] { return rotation_factors(packing, options.rotation); });
  const Tensor halves = own.view({rows, 3, options.heads, 2, factors.size(5)});
  return at::addcmul(halves * factors[0], halves.flip(3), factors[1]).to(qkv.scalar_type()).view_as(own);
}

Tensor plain_attention(const Tensor& qkv, const Packing& packing, const AttentionOptions& options) {
  return PaddedSequences(packing, 0, packing.sequences(), options)
      .attend(rotated(qkv, packing, options), qkv.slice(0, packing.starts.back()));
}

}  // namespace kdlab

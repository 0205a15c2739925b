#pragma once

// The inner loops of the tuned kernels: single-threaded, free of libtorch, compiled for several instruction
// sets. A `void*` points to fp32 or to bf16 elements, as the Loops were chosen. The arithmetic is fp32 in
// both cases.

#include <cstdint>

namespace kdlab::simd {

/// Whether an element is kept depends on the seed and its index alone, so the backward pass needs no stored
/// mask.
struct Dropout {
  float rate = 0;
  std::uint32_t seed = 0;
};

/// The rows from `first` up to `last` of a matrix.
struct Rows {
  std::int64_t first, last, width;
};

/// One head of one sequence. AttentionOptions in kernels.h says what the options mean.
struct Head {
  const void* qkv;
  std::int64_t first_row;
  int length, index, size, width;  // width = heads * size
  Dropout dropout;
  int mask_width;  // dropout numbers each query's weights as a row of so many, the same for the whole batch
  int window;
  const float* rotation;              // or null
  const std::int64_t* distance_rows;  // or null; points at the distance 0, so that indices may be negative
  std::int64_t first_distance_row;    // of qkv
};

struct Norm {
  const void* rows;
  const void* residual;
  const float* gain;
  float epsilon;
  Dropout dropout;
};

struct Adam {
  float *value, *mean, *square;
  const void* gradient;
  void* working;
  float scale, beta1, beta2, epsilon, shrink, rate;  // the bias corrections are folded into rate and epsilon
};

/// What the integer dot products of an int8 matmul stand for: (step * dot + low * sum) * scale. An int16
/// matmul takes the steps alone.
struct Quantization {
  const float *lows, *steps;   // of each row
  const float *sums, *scales;  // of each column
};

/// What keeps an int8 weight's codes, at most 127 in size, from overflowing sums of 16 bits.
enum class CodeLimit {
  none,
  pairs,   // no code is larger than 63
  groups,  // in a group, the codes of one sign add up to 128 at most. Each 16 codes are two groups, two by
           // two in turn
};

struct Loops {
  void (*gelu)(Rows, const void* in, void* out);
  void (*gelu_backward)(Rows, const void* in, const void* d_out, void* d_in);
  /// Rows are those of `out`, which is half as wide as `in`.
  void (*gated_gelu)(Rows, const void* in, void* out);
  void (*gated_gelu_backward)(Rows, const void* in, const void* d_out, void* d_in);
  void (*attention)(const Head&, void* out);
  /// With relative positions, adds to d_distances [distances, 3 * width].
  void (*attention_backward)(const Head&, const void* d_out, void* d_qkv, float* d_distances);
  void (*add_norm)(Rows, const Norm&, const float* bias, void* out);
  /// Adds to d_gain and d_bias.
  void (*add_norm_backward)(Rows, const Norm&, const void* d_out, void* d_rows, void* d_residual,
                            float* d_gain, float* d_bias);
  void (*add_columns)(Rows, const void* in, float* sums);
  float (*sum_of_squares)(Rows, const void* in);
  void (*adamw)(Rows, const Adam&);
  /// Stores each row as low + step * code, with codes from 0 to 255.
  void (*quantize)(Rows, const void* in, std::uint8_t* codes, float* lows, float* steps);
  /// Stores each row as scale * code, and adds its codes up.
  void (*quantize_weight)(Rows, const float* in, CodeLimit, std::int8_t* codes, float* sums, float* scales);
  /// Stores each row as step * code, so that its codes have a Euclidean norm just under 2^15. No dot product
  /// of two such rows overflows 32 bits. A row of 768 is rounded by 0.02% of its norm, where bf16 takes
  /// 0.17%.
  void (*quantize_int16)(Rows, const void* in, std::int16_t* codes, float* steps);
  void (*dequantize)(Rows, const std::int32_t* dots, const Quantization&, const float* bias, void* out);
};

/// The loops for the best instruction set of this processor.
const Loops& loops(bool bf16);

}  // namespace kdlab::simd

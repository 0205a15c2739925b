#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace kdlab {

using at::Tensor;

/// With int16, all is fp32 but the operands of the encoder's matmuls. int8 is for those of prediction alone.
enum class Precision { fp32, bf16, int8, int16 };

/// A weight. The optimiser keeps `working` equal to `value`.
struct Parameter {
  std::string name;
  Tensor value;    // fp32
  Tensor working;  // what operations read and gradients flow to: a bf16 copy, or the memory of `value` itself
  bool pretrained = true;
  bool trained = true;
  double rate_factor = 1;  // the optimiser multiplies its learning rate by this
};

/// A matrix laid out for prediction by the Kernels that will multiply with it.
struct PackedWeight {
  virtual ~PackedWeight() = default;
  /// rows [n, in] times the matrix, plus the bias: [n, out], in the type of `rows`. Records no gradient.
  virtual Tensor apply(const Tensor& rows, const Tensor& bias) const = 0;
};

/// Sequences stored one after another as the rows of one matrix, without padding.
struct Packing {
  std::vector<int> starts{0};  // each sequence's first row, and last the number of rows

  int sequences() const { return static_cast<int>(starts.size()) - 1; }
  int length(int sequence) const { return starts[sequence + 1] - starts[sequence]; }
  int longest() const {
    int most = 0;
    for (int s = 0; s < sequences(); ++s) most = std::max(most, length(s));
    return most;
  }
  /// Each row's position in its sequence, counted from `first`.
  std::vector<int> positions(int first = 0) const {
    std::vector<int> all;
    for (int s = 0; s < sequences(); ++s) {
      for (int i = 0; i < length(s); ++i) all.push_back(first + i);
    }
    return all;
  }
};

/// The indices and masks that attention derives from a Packing and puts on the device, by name.
using AttentionCache = std::map<std::string, Tensor>;

struct AttentionOptions {
  int heads = 1;
  double dropout = 0;
  int window = 0;  // how many rows to each side a row sees; 0 for its whole sequence
  /// Rotary positions, if defined. [positions, head size] in fp32: the cosines of a position's angles, then
  /// their sines. Angle i turns the features i and i + size / 2 of queries and keys.
  Tensor rotation;
  /// Relative positions, if not empty. After the sequences, qkv then has rows for the embeddings of
  /// distances. This says which of those rows each distance has, from 1 - longest to longest - 1, and never
  /// falls. The distance is the query's position less the key's, and the score is (query . key + query .
  /// distance's key + distance's query . key) / sqrt(3 * size).
  std::vector<int64_t> distance_rows;
  /// Calls with the same packing and distances may share one, so that only a batch's first layer fills it.
  std::shared_ptr<AttentionCache> cache = std::make_shared<AttentionCache>();
};

/// A parameter with AdamW's two moments.
struct AdamSlot {
  Parameter* parameter = nullptr;
  Tensor mean;
  Tensor square;
};

struct AdamStep {
  double rate = 0;
  double beta1 = 0;
  double beta2 = 0;
  double epsilon = 0;
  double weight_decay = 0;
  int number = 1;  // counted from 1
};

/// The operations that a training step and a prediction spend their time in. Rows and matrices are all fp32
/// or all bf16; vectors are fp32. Dropout masks are drawn from libtorch's default generator.
struct Kernels {
  /// rows [n, in], weight [out, in] -> [n, out]
  Tensor (*linear)(const Tensor& rows, const Tensor& weight, const Tensor& bias);
  std::unique_ptr<PackedWeight> (*pack)(const Tensor& fp32_weight, Precision precision);
  Tensor (*gelu)(const Tensor& rows);
  /// GeGLU: gelu(left half) * right half. [n, 2 * width] -> [n, width]
  Tensor (*gated_gelu)(const Tensor& rows);
  /// Self-attention within each sequence. qkv [n, 3 * width]: queries, keys, values -> [n, width]
  Tensor (*attention)(const Tensor& qkv, const Packing& packing, const AttentionOptions& options);
  /// layer_norm(dropout(rows) + residual)
  Tensor (*add_norm)(const Tensor& rows, const Tensor& residual, const Tensor& gain, const Tensor& bias,
                     double epsilon, double dropout);
  /// The Euclidean norm of all the tensors' elements, as an fp32 scalar.
  Tensor (*norm)(const std::vector<Tensor>& tensors);
  /// One AdamW update of each parameter and its moments, from its gradient times the scalar `scale`. The
  /// working copies are all of one type. The gradients may be overwritten.
  void (*adamw)(std::span<const AdamSlot> slots, const Tensor& scale, const AdamStep& step);
  /// Whether linear and add_norm round their vectors to the rows' type. They then take them in that type too,
  /// which saves a cast.
  bool rounds_vectors = false;
  /// linear for fp32 tensors, whose matmuls round them to int16. Only the tuned kernels have it.
  decltype(linear) int16_linear = nullptr;
};

/// Written with ordinary libtorch operations: the reference for the others.
const Kernels& plain_kernels();

/// For a GPU: libtorch's fused operations, which take few launches. They run on the CPU too, for tests. The
/// first call restricts libtorch to deterministic algorithms.
const Kernels& gpu_kernels();

/// For the CPU, on oneDNN and Highway.
const Kernels& tuned_kernels();

/// Whether this processor multiplies bf16 natively. On others the tuned kernels emulate it, at fp32's speed.
bool cpu_has_bf16();

/// Whether this processor multiplies int16 faster than fp32.
bool cpu_favours_int16();

}  // namespace kdlab

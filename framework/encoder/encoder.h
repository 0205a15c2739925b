#pragma once

#include <memory>

#include "framework/encoder/embeddings.h"
#include "framework/encoder/weights.h"

namespace kdlab {

/// Sequences of piece ids, packed, and the positions whose final states are wanted.
struct Batch {
  std::vector<int> ids;
  Packing packing;
  std::vector<int> rows;  // indices into `ids`
};

/// What becomes of the fp32 matrices once they are packed for prediction. An encoder that frees them needs a
/// fraction of the memory, but can only predict from then on, in that precision.
enum class Matrices { keep, free };

/// The transformer of every EncoderFamily, up to where Transformers puts a token classifier.
class Encoder {
 public:
  /// `weights` come from read_weights() or random_weights(). Training changes them in place.
  Encoder(const Architecture& architecture, const TensorMap& weights, const Compute& compute);

  /// One of these two is called before forward(), and again after a parameter's value was set from outside.
  void prepare_training(double dropout);
  void prepare_prediction(Precision precision, Matrices matrices = Matrices::keep);

  /// [batch.rows, width], below the `top_layers` highest layers. The last layer that runs computes its
  /// matmuls for those rows alone.
  Tensor forward(const Batch& batch, int top_layers = 0) const;
  /// Takes states [rows, width] through the top layers that forward() left out. Each of the packed sequences
  /// is a set: its rows all stand at one position, so that their order has no effect.
  Tensor finish(const Tensor& states, const Packing& packing, int top_layers) const;

  /// Keeps training from the lowest so many layers, and from all of the embeddings but the words'.
  void freeze_below(int layers);
  /// Gives each layer the learning rate of the one above it times `factor`, down to the embeddings.
  void decay_rates(double factor);

  std::vector<Parameter*> parameters();
  WordEmbeddings& words() { return words_; }
  const Architecture& architecture() const { return architecture_; }

  /// The tensors as they now stand, named as read_weights() names them.
  TensorMap weights();

 private:
  /// A dense layer, a layer norm or a table of embeddings. Only parameters that the architecture has are
  /// named. In a family without biases, the bias is a constant 0.
  struct Module {
    Parameter weight;
    Parameter bias;
    std::unique_ptr<PackedWeight> packed;

    bool present() const { return !weight.name.empty(); }
  };
  struct Layer {
    Module qkv, attention_output, attention_norm, up, down, feed_forward_norm;
    int window = 0;
    Tensor rotation;
  };
  /// What the layers of one pass share.
  struct Pass {
    const Packing& packing;
    bool ordered = true;
    Tensor distances;  // with relative positions: [rows, width], the embeddings of those that can occur
    std::vector<int64_t> distance_rows;
    std::shared_ptr<AttentionCache> cache = std::make_shared<AttentionCache>();
  };

  Module load(const TensorMap& weights, const std::string& name) const;
  std::vector<std::string> stored_names(const std::string& name) const;
  /// Those that are present, of the embeddings, the lowest so many layers and, if asked, what follows the
  /// last.
  std::vector<Module*> modules(int layers, bool with_output);
  std::vector<Module*> dense_modules();
  /// What training and prediction both need: all but the matrices of the dense layers.
  void prepare(Precision precision, double dropout);

  Tensor dense(const Tensor& rows, const Module& module) const;
  Tensor normalize(const Tensor& rows, const Module& norm) const;
  Tensor add_norm(const Tensor& rows, const Tensor& residual, const Module& norm, double dropout) const;
  Tensor embed(const Batch& batch) const;
  Pass start_pass(const Packing& packing, bool ordered) const;
  Tensor attend(const Layer& layer, Tensor rows, const Pass& pass) const;
  /// If `wanted` is defined, only those rows come out.
  Tensor apply(const Layer& layer, Tensor states, const Pass& pass, const Tensor& wanted = {}) const;
  Tensor output(Tensor states) const;
  /// Between pre-norm layers the states are sums that grow into the thousands, so they stay in fp32.
  at::ScalarType state_type() const { return architecture_.pre_norm ? at::kFloat : row_type_; }

  Architecture architecture_;
  Compute compute_;
  WordEmbeddings words_;
  Module positions_, token_types_, embedding_norm_, embedding_projection_, positions_norm_;
  std::vector<Layer> layers_;
  Module final_norm_, transform_, transform_norm_;
  at::ScalarType row_type_ = at::kFloat;
  double dropout_ = 0;
};

/// Makes `working` the value in this type, and the leaf that gradients flow to if the parameter is trained.
void make_working(Parameter& parameter, at::ScalarType type = at::kFloat);

}  // namespace kdlab

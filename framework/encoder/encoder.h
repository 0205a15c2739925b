#pragma once

#include "framework/encoder/architecture.h"
#include "framework/encoder/embeddings.h"

namespace kdlab {

/// Sequences of piece ids, packed, and the positions whose final states are wanted.
struct Batch {
  std::vector<int> ids;
  Packing packing;
  std::vector<int> rows;  // indices into `ids`
};

/// The BERT and XLM-R transformer.
class Encoder {
 public:
  /// `weights` come from read_weights() or random_weights(). Training changes them in place.
  Encoder(const Architecture& architecture, const TensorMap& weights, const Compute& compute);

  /// One of these two is called before forward(), and again after a parameter's value was set from outside.
  void prepare_training(double dropout);
  void prepare_prediction(Precision precision);

  /// [batch.rows, width], below the `top_layers` highest layers. The last layer that runs computes its
  /// matmuls for those rows alone.
  Tensor forward(const Batch& batch, int top_layers = 0) const;
  /// Takes packed sequences of states through the top layers that forward() left out.
  Tensor finish(const Tensor& states, const Packing& packing, int top_layers) const;

  /// Keeps training from the lowest so many layers and from the position, type and norm of the embeddings.
  void freeze_below(int layers);

  std::vector<Parameter*> parameters();
  WordEmbeddings& words() { return words_; }
  const Architecture& architecture() const { return architecture_; }

  /// The tensors as they now stand, named as read_weights() names them.
  TensorMap weights();

 private:
  /// A dense layer or a layer norm.
  struct Affine {
    Parameter weight;
    Parameter bias;
    std::unique_ptr<PackedWeight> packed;
  };
  struct Layer {
    Affine qkv, attention_output, attention_norm, up, down, down_norm;
    std::array<Affine*, 6> parts() {
      return {&qkv, &attention_output, &attention_norm, &up, &down, &down_norm};
    }
  };

  Tensor dense(const Tensor& rows, const Affine& layer) const;
  Tensor add_norm(const Tensor& rows, const Tensor& residual, const Affine& norm, double dropout) const;
  Tensor embed(const Batch& batch) const;
  /// If `wanted` is defined, only those rows come out.
  Tensor apply(const Layer& layer, Tensor states, const Packing& packing, const Tensor& wanted = {}) const;

  Architecture architecture_;
  Compute compute_;
  WordEmbeddings words_;
  Parameter positions_;
  Parameter types_;
  Affine embedding_norm_;
  std::vector<Layer> layers_;
  at::ScalarType row_type_ = at::kFloat;
  double dropout_ = 0;
};

/// Makes `working` the value in this type, and the leaf that gradients flow to if the parameter is trained.
void make_working(Parameter& parameter, at::ScalarType type = at::kFloat);

}  // namespace kdlab

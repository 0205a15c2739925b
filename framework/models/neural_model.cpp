#include "framework/models/neural_model.h"

#include <algorithm>
#include <iterator>

namespace kdlab {
namespace {

class NeuralModel : public Model {
 public:
  NeuralModel(const std::filesystem::path& folder, const Compute& compute)
      : network_(read_model_card(folder), folder, compute) {
    network_.prepare_prediction(compute.prediction, Matrices::free);
  }

  void annotate(Documents& documents, const Decoding& decoding) override {
    network_.annotate(documents, decoding);
  }

 private:
  Network network_;
};

}  // namespace

TrainingExamples training_examples(const Network& network, const Documents& inputs) {
  TrainingExamples all;
  for (const Document& input : inputs) {
    std::ranges::move(network.head().training_examples(input, network.tokenize(input), all.left_out),
                      std::back_inserter(all.examples));
  }
  return all;
}

std::unique_ptr<Model> load_neural_model(const std::filesystem::path& folder, const Compute& compute) {
  return std::make_unique<NeuralModel>(folder, compute);
}

}  // namespace kdlab

#include "framework/models/labeller.h"

#include "framework/models/dictionary.h"
#include "framework/models/neural_labeller.h"

namespace kdlab {

std::unique_ptr<Labeller> load_labeller(const std::filesystem::path& folder, const Compute& compute) {
  const ModelCard card = read_model_card(folder);
  if (card.labeller == "dictionary") return load_dictionary(folder);
  auto labeller = std::make_unique<NeuralLabeller>(card, folder, compute);
  labeller->prepare_prediction(compute.prediction);
  return labeller;
}

}  // namespace kdlab

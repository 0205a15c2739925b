#include "framework/models/labellers.h"

#include <algorithm>
#include <array>

#include "datasets/io/input_error.h"
#include "framework/models/dictionary.h"
#include "framework/models/neural_model.h"

namespace kdlab {
namespace {

constexpr auto labeller_table = std::to_array<Labeller>({
    {"iob", load_neural_model, make_iob_head},
    {"joint", load_neural_model, make_joint_head},
    {"pair-markers", load_neural_model, make_pair_markers_head},
    {"pair-scorer", load_neural_model, make_pair_scorer_head},
    {.name = "dictionary", .load = load_dictionary, .fit = fit_dictionary},
});

}  // namespace

const Labeller& labeller_named(std::string_view name) {
  const auto found = std::ranges::find(labeller_table, name, &Labeller::name);
  if (found == labeller_table.end()) throw InputError("unknown labeller " + excerpt(name));
  return *found;
}

std::unique_ptr<Model> load_model(const std::filesystem::path& folder, const Compute& compute) {
  return labeller_named(read_model_card(folder).labeller).load(folder, compute);
}

}  // namespace kdlab

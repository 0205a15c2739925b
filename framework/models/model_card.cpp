#include "framework/models/model_card.h"

#include "framework/store/json_file.h"

namespace kdlab {

NLOHMANN_JSON_SERIALIZE_ENUM(WordSplit, {{WordSplit::punctuation, "punctuation"},
                                         {WordSplit::whitespace, "whitespace"},
                                         {WordSplit::compounds, "compounds"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelCard, labeller, words, types, entity_types, first_marker,
                                   keep_unrelated, per_head_layers)

ModelCard read_model_card(const std::filesystem::path& folder) {
  return read_json_file<ModelCard>(folder / "labeller.json");
}

void write_model_card(const std::filesystem::path& folder, const ModelCard& card) {
  write_json_file(folder / "labeller.json", card);
}

}  // namespace kdlab

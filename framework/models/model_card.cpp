#include "framework/models/model_card.h"

#include "framework/store/json_file.h"

namespace kdlab {

NLOHMANN_JSON_SERIALIZE_ENUM(WordSplit, {{WordSplit::punctuation, "punctuation"},
                                         {WordSplit::whitespace, "whitespace"},
                                         {WordSplit::compounds, "compounds"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(AnnotationSchema, widest, gaps, across_sentences, nestings,
                                                crossings, relations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ModelCard, labeller, words, types, entity_types, symmetric,
                                                first_marker, schema)

int window_of(const ModelCard& card) {
  return card.settings.contains("window") ? static_cast<int>(card.settings.at("window")) : 0;
}

ModelCard read_model_card(const std::filesystem::path& folder) {
  auto card = read_json_file<ModelCard>(folder / "labeller.json");
  card.settings = other_numbers(read_json_file<nlohmann::json>(folder / "labeller.json"), {"first_marker"});
  return card;
}

void write_model_card(const std::filesystem::path& folder, const ModelCard& card) {
  nlohmann::json json = card;
  if (card.schema == AnnotationSchema()) json.erase("schema");
  json.update(nlohmann::json(card.settings));
  write_json_file(folder / "labeller.json", json);
}

}  // namespace kdlab

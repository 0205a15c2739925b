#include "framework/labellers/model_card.h"

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/files.h"
#include "datasets/input_error.h"

namespace kdlab {

NLOHMANN_JSON_SERIALIZE_ENUM(WordSplit,
                             {{WordSplit::punctuation, "punctuation"}, {WordSplit::whitespace, "whitespace"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ModelCard, labeller, words, types, entity_types, first_marker,
                                                keep_unrelated)

constexpr int model_format = 1;

ModelCard read_model_card(const std::filesystem::path& folder) {
  const auto path = folder / "labeller.json";
  try {
    const auto card = nlohmann::json::parse(read_file(path));
    if (card.at("format").get<int>() > model_format)
      throw InputError(folder.string() + " is from a newer kdlab");
    return card;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

void write_model_card(const std::filesystem::path& folder, const ModelCard& card) {
  nlohmann::json json = card;
  json["format"] = model_format;
  write_file(folder / "labeller.json", json.dump(2) + '\n');
}

}  // namespace kdlab

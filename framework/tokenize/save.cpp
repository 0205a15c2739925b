#include <algorithm>
#include <format>

#include "datasets/io/files.h"
#include "framework/tokenize/description.h"
#include "framework/tokenize/special_pieces.h"
#include "framework/tokenize/tokenizer.h"

namespace kdlab {
namespace subword {
namespace {

/// Transformers numbers added tokens in turn, so where the embedding table has more rows than the tokenizer
/// has pieces, placeholders take the ids before the first marker's.
void add_markers(Description& description, const std::vector<std::string>& markers, int first_marker) {
  const auto placeholder = [](int id) { return AddedToken{id, std::format("<unused row {}>", id), true}; };
  std::vector<AddedToken>& tokens = description.added_tokens;
  for (AddedToken& token : tokens) {  // an encoder that kdlab has exported before has markers of its own
    const bool earlier =
        std::ranges::count(markers, token.content) && !description.vocabulary.find(token.content);
    if (earlier) token = placeholder(token.id);
  }
  for (int id = description.next_id(); id < first_marker; ++id) tokens.push_back(placeholder(id));
  for (int id = first_marker; std::string name : markers) {
    while (description.id_of(name)) name += '_';  // a piece of the model keeps its name
    tokens.push_back({id++, name, true});
  }
}

/// It names the generic class, the only one that runs tokenizer.json as it is.
json::object saved_settings(const Description& description) {
  json::object settings{{"tokenizer_class", "PreTrainedTokenizerFast"},
                        {"model_input_names", json::array{"input_ids", "attention_mask"}},
                        {"add_prefix_space", true}};
  if (const json::value& longest = member(description.settings, "model_max_length"); longest.is_int64()) {
    settings["model_max_length"] = longest;
  }
  for (const Role& role : roles) {
    const std::string piece = special_piece(description, role.key);
    const auto token = std::ranges::find(description.added_tokens, piece, &AddedToken::content);
    if (token != description.added_tokens.end() && token->special) settings[role.key] = piece;
  }
  return settings;
}

}  // namespace
}  // namespace subword

void save_tokenizer(const std::filesystem::path& folder, const std::filesystem::path& source,
                    const std::vector<std::string>& markers, int first_marker) {
  using namespace subword;
  Description description = describe_tokenizer(source);
  if (!markers.empty()) add_markers(description, markers, first_marker);
  json::array added;
  for (const AddedToken& token : description.added_tokens) added.push_back(describe_added_token(token));

  json::object& pipeline = description.pipeline.get_object();
  pipeline["post_processor"] = framing_post_processor(description);
  pipeline["added_tokens"] = added;
  pipeline["version"] = "1.0";
  pipeline["truncation"] = nullptr;
  pipeline["padding"] = nullptr;
  write_file(folder / "tokenizer.json", json::serialize(pipeline));
  write_file(folder / "tokenizer_config.json", json::serialize(saved_settings(description)) + '\n');
}

}  // namespace kdlab

#include "framework/tokenize/description.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "framework/tokenize/classes.h"
#include "framework/tokenize/files.h"
#include "framework/tokenize/normalizer.h"
#include "framework/tokenize/pre_tokenizer.h"

namespace kdlab::subword {
namespace {

namespace fs = std::filesystem;

json::value read_if_present(const fs::path& file) {
  return fs::exists(file) ? read_object(file) : json::object();
}

/// A special piece is written as a string, or as an object with its "content".
std::string token_text(const json::value& token) {
  return std::string(
      as<std::string_view>(token.is_object() ? member(token, "content") : token, "a special token"));
}

json::value read_settings(const fs::path& folder) {
  json::value settings = read_if_present(folder / "tokenizer_config.json");
  json::object& fields = settings.get_object();
  if (!fields.contains("added_tokens_decoder")) {  // which has replaced the older file
    const json::value older = read_if_present(folder / "special_tokens_map.json");
    for (const auto& [key, value] : older.get_object()) fields[key] = value;
  }
  for (const Role& role : roles) {
    if (!member(settings, role.key).is_null()) fields[role.key] = token_text(fields[role.key]);
  }
  return settings;
}

json::value read_tokenizer_json(const fs::path& file) {
  json::value pipeline = read_object(file);
  const json::value& model = member(pipeline, "model");
  if (!model.is_object()) throw InputError("tokenizer.json has no model");
  if (member(model, "type").is_null()) {  // older files leave it out
    const bool scored = member(model, "vocab").is_array(), merged = !member(model, "merges").is_null();
    pipeline.at("model").get_object()["type"] = scored ? "Unigram" : merged ? "BPE" : "WordPiece";
  }
  // A class may replace these steps, but one that kdlab lacks is refused all the same.
  make_normalizer(member(pipeline, "normalizer"));
  make_pre_tokenizer(member(pipeline, "pre_tokenizer"));
  return pipeline;
}

/// Reads the vocabulary. Where it is not of the declared class's kind, `type` becomes the class that fits it.
json::value read_pipeline(const fs::path& folder, const TokenizerClass*& type) {
  if (fs::exists(folder / "tokenizer.json")) {
    json::value pipeline = read_tokenizer_json(folder / "tokenizer.json");
    if (type && required<std::string_view>(member(pipeline, "model"), "type") != type->model) type = nullptr;
    return pipeline;
  }
  const auto has_file = [&](const TokenizerClass& known) { return fs::exists(folder / known.file); };
  if (!type || !has_file(*type)) {
    const auto found = std::ranges::find_if(tokenizer_classes(), has_file);
    if (found == tokenizer_classes().end()) throw InputError(std::string("it has ") + no_vocabulary);
    type = &*found;
  }
  return type->read(folder / type->file);
}

/// The added tokens that the files list, by the ids that they claim.
std::map<int, AddedToken> listed_tokens(const fs::path& folder, const Description& description) {
  std::map<int, AddedToken> tokens;
  const auto add = [&](const json::value& token, int id) { tokens[id] = read_added_token(token, id); };
  if (member(description.settings, "added_tokens_decoder").is_null()) {
    const json::value older = read_if_present(folder / "added_tokens.json");
    for (const auto& [content, id] : older.get_object())
      add(json::object{{"content", content}}, as<int>(id, content));
  }
  for (const json::value& token : items(description.pipeline, "added_tokens"))
    add(token, required<int>(token, "id"));
  for (const auto& [id, token] : entries(description.settings, "added_tokens_decoder")) {
    std::error_code ignored;
    add(token, as<int>(json::parse(id, ignored), "an added token's id"));
  }
  // Release 0.1 stored a labeller with its encoder's vocabulary file, and trained it without added tokens.
  const auto is_there = [&](const char* file) { return fs::exists(folder / file); };
  if (is_there("labeller.json") && (is_there("vocab.txt") || is_there("sentencepiece.bpe.model"))) {
    std::erase_if(tokens, [](const auto& entry) { return !entry.second.special; });
  }
  return tokens;
}

/// The pieces that the settings call special.
std::vector<std::string> special_names(const json::value& settings) {
  std::vector<std::string> names;
  for (const Role& role : roles) {
    if (!member(settings, role.key).is_null()) names.push_back(token_text(member(settings, role.key)));
  }
  for (const char* key : {"additional_special_tokens", "extra_special_tokens"}) {
    if (member(settings, key).is_object()) {
      for (const auto& entry : entries(settings, key)) names.push_back(token_text(entry.value()));
    } else {
      for (const json::value& token : items(settings, key)) names.push_back(token_text(token));
    }
  }
  return names;
}

/// Numbers the added tokens as Transformers does: in turn, whichever ids they claim. Those that fall outside
/// the encoder's embedding table, of `rows` rows, are left out.
void gather_added_tokens(const fs::path& folder, int rows, Description& description) {
  const std::vector<std::string> special = special_names(description.settings);
  std::set<std::string> seen;
  int next = description.vocabulary.size();
  const auto add = [&](AddedToken token) {
    if (token.content.empty() || !seen.insert(token.content).second) return;
    const auto in_model = description.vocabulary.find(token.content);
    token.id = in_model ? *in_model : next++;
    token.special |= std::ranges::count(special, token.content) > 0;
    if (token.id < rows) description.added_tokens.push_back(std::move(token));
  };
  for (const auto& [id, token] : listed_tokens(folder, description)) add(token);
  for (const std::string& name : special) add({.content = name});
}

void name_special_pieces(const TokenizerClass& type, json::object& settings) {
  for (const Role& role : roles) {
    const std::string_view usual = type.brackets ? role.in_brackets : role.in_angles;
    if (settings[role.key].is_null() && !usual.empty()) settings[role.key] = usual;
  }
}

}  // namespace

std::optional<int> Description::id_of(std::string_view piece) const {
  const auto added = std::ranges::find(added_tokens, piece, &AddedToken::content);
  return added == added_tokens.end() ? vocabulary.find(piece) : added->id;
}

int Description::next_id() const {
  const auto is_new = [&](const AddedToken& token) { return !vocabulary.find(token.content); };
  return vocabulary.size() + std::ranges::count_if(added_tokens, is_new);
}

Description describe_tokenizer(const fs::path& folder) {
  const json::value config = read_if_present(folder / "config.json");
  json::value settings = read_settings(folder);
  const TokenizerClass* type = find_tokenizer_class(config, settings);
  json::value pipeline = read_pipeline(folder, type);
  json::object& steps = pipeline.get_object();
  if (type) {
    name_special_pieces(*type, settings.get_object());
    type->set_steps(steps, settings);
    steps["post_processor"] = nullptr;
  } else if (member(steps["pre_tokenizer"], "type") == "ByteLevel") {
    // Words come one by one, and most pieces that start a word begin with its space.
    steps["pre_tokenizer"].get_object()["add_prefix_space"] = true;
  }
  Vocabulary vocabulary(steps["model"]);
  const int rows = value_or(config, "vocab_size", std::numeric_limits<int>::max());
  if (vocabulary.highest_id() >= rows) {
    throw InputError(std::format("it has ids up to {}, but the vocab_size in config.json is {}",
                                 vocabulary.highest_id(), rows));
  }
  Description description{std::move(pipeline), std::move(settings), std::move(vocabulary)};
  gather_added_tokens(folder, rows, description);
  return description;
}

}  // namespace kdlab::subword

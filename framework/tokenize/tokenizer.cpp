#include "framework/tokenize/tokenizer.h"

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/tokenize/sentence_piece.h"
#include "framework/tokenize/word_piece.h"

namespace kdlab {
namespace {

/// Reads tokenizer_config.json. Without one, Transformers' defaults hold.
WordPieceSettings word_piece_settings(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return {};
  try {
    const auto json = nlohmann::json::parse(read_file(file));
    const auto setting = [&](const char* key, const auto& fallback) {
      return json.contains(key) && !json[key].is_null() ? json.value(key, fallback) : fallback;
    };
    const std::string kind = setting("tokenizer_class", std::string("BertTokenizer"));
    if (!kind.starts_with("BertTokenizer")) {
      throw InputError(std::format("{}: the tokenizer {} is not supported", file.string(), kind));
    }
    const bool lower_case = setting("do_lower_case", true);
    return {lower_case, setting("strip_accents", lower_case), setting("tokenize_chinese_chars", true)};
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

std::unique_ptr<Tokenizer> load_tokenizer(const std::filesystem::path& folder) {
  if (const auto model = folder / "sentencepiece.bpe.model"; std::filesystem::exists(model)) {
    return load_sentence_piece(model);
  }
  if (const auto vocabulary = folder / "vocab.txt"; std::filesystem::exists(vocabulary)) {
    return load_word_piece(vocabulary, word_piece_settings(folder / "tokenizer_config.json"));
  }
  throw InputError(folder.string() + " has neither sentencepiece.bpe.model (XLM-R) nor vocab.txt (BERT)");
}

std::vector<std::filesystem::path> tokenizer_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  // kdlab does not read tokenizer.json, but Transformers prefers it.
  for (const char* name :
       {"sentencepiece.bpe.model", "vocab.txt", "tokenizer_config.json", "tokenizer.json"}) {
    if (std::filesystem::exists(folder / name)) files.push_back(folder / name);
  }
  return files;
}

}  // namespace kdlab

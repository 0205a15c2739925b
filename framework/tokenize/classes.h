#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// A tokenizer class of Transformers. It takes the vocabulary from the files, but builds the steps before the
/// model itself, from its settings, even where tokenizer.json lists others.
struct TokenizerClass {
  std::vector<std::string_view> names;
  std::vector<std::string_view> model_types;  // those whose tokenizer it is, unless they name another
  std::string_view model;                     // "WordPiece", "BPE" or "Unigram"
  bool brackets = false;                      // its special pieces are [CLS] and so on, not <s> and so on

  /// The file that holds its vocabulary where there is no tokenizer.json, and how to read that as one.
  std::string_view file;
  json::value (*read)(const std::filesystem::path& file) = nullptr;
  /// Sets the normalizer, pre-tokenizer and decoder of a tokenizer.json.
  void (*set_steps)(json::object& pipeline, const json::value& settings) = nullptr;
};

const std::vector<TokenizerClass>& tokenizer_classes();

/// The class that Transformers takes for a folder with this config.json and tokenizer_config.json. Null for
/// the generic one, which runs tokenizer.json as it is. Throws InputError for a class that kdlab lacks.
const TokenizerClass* find_tokenizer_class(const json::value& config, const json::value& settings);

}  // namespace kdlab::subword

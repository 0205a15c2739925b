#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "framework/tokenize/added_tokens.h"
#include "framework/tokenize/json.h"
#include "framework/tokenize/vocabulary.h"

namespace kdlab::subword {

/// The keys of tokenizer_config.json that name special pieces, in the order in which Transformers adds those
/// that a vocabulary lacks, and how each is usually spelt.
struct Role {
  const char* key;
  const char* in_brackets;
  const char* in_angles;
};
inline constexpr Role roles[] = {{"bos_token", "", "<s>"},          {"eos_token", "", "</s>"},
                                 {"unk_token", "[UNK]", "<unk>"},   {"sep_token", "[SEP]", "</s>"},
                                 {"pad_token", "[PAD]", "<pad>"},   {"cls_token", "[CLS]", "<s>"},
                                 {"mask_token", "[MASK]", "<mask>"}};

/// A folder's tokenizer in one form, whichever files it came in.
struct Description {
  json::value pipeline;  // as tokenizer.json, with the steps that Transformers runs
  json::value settings;  // as tokenizer_config.json, with each special piece a plain string
  Vocabulary vocabulary;
  std::vector<AddedToken> added_tokens;  // they take the place of those in `pipeline`

  /// The id of an added token or a piece of the model.
  std::optional<int> id_of(std::string_view piece) const;
  /// The id that Transformers gives the next added token that is no piece of the model.
  int next_id() const;
};

/// Throws InputError if the files are damaged or call for a class that kdlab lacks.
Description describe_tokenizer(const std::filesystem::path& folder);

}  // namespace kdlab::subword

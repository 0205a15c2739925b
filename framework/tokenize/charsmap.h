#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab::subword {

/// SentencePiece's compiled normalisation rules: a double-array trie from text to its replacement.
class Charsmap {
 public:
  /// From the `precompiled_charsmap` of tokenizer.json, which is in base64.
  explicit Charsmap(std::string_view base64);

  /// Applies the rules as Transformers does. SentencePiece itself takes the longest rule at each place,
  /// which differs for a letter with two combining marks.
  std::string operator()(std::string_view text) const;

 private:
  /// The replacement for the shortest prefix of `text` that has one.
  std::optional<std::string_view> replacement(std::string_view text) const;

  std::vector<std::uint32_t> units_;
  std::string replacements_;  // each ends in NUL
};

}  // namespace kdlab::subword

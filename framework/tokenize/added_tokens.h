#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// A piece that is taken out of the text whole, before the model sees the rest.
struct AddedToken {
  int id = 0;
  std::string content;
  bool special = false;      // such as <s>; kdlab never finds these in text
  bool normalized = false;   // sought in the normalised text, not in the word as given
  bool single_word = false;  // not found next to a letter or digit
  bool lstrip = false;       // takes the white space before it
  bool rstrip = false;       // takes the white space after it
};

/// From an item of "added_tokens" in tokenizer.json, or of "added_tokens_decoder" in tokenizer_config.json.
AddedToken read_added_token(const json::value& description, int id);
json::value describe_added_token(const AddedToken& token);

/// Some text, or an added token that was found in it.
struct Segment {
  std::string_view text;
  const AddedToken* token = nullptr;
};

/// Finds added tokens in text: the leftmost first, and of those the longest.
class TokenFinder {
 public:
  void add(AddedToken token);
  /// No segment is empty.
  std::vector<Segment> split(std::string_view text) const;

 private:
  const AddedToken* longest_at(std::string_view text) const;

  std::vector<AddedToken> tokens_;  // sorted by content
};

}  // namespace kdlab::subword

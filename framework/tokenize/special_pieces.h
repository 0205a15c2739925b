#pragma once

#include <optional>
#include <string>

#include "framework/tokenize/description.h"

namespace kdlab::subword {

/// The name of the special piece in a role, such as "mask_token": the one that the settings give, else a
/// usual one. Empty if the tokenizer has no such piece.
std::string special_piece(const Description& description, std::string_view role);

/// The ids that go before and after a sentence's pieces.
struct Frame {
  int begin = 0;
  int end = 0;
};

/// From the post-processor, else from the cls_token and sep_token. Throws InputError if there are none.
Frame sentence_frame(const Description& description);

/// The post-processor of tokenizer.json, or one that puts the frame there if it has none that does.
json::value framing_post_processor(const Description& description);

}  // namespace kdlab::subword

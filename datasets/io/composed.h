#pragma once

// An accented letter may be one code point, or a letter and a combining mark. Whatever looks at the letters
// of a text looks at its composed form (Unicode's NFC), so that both spellings are treated alike.

#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

bool is_composed(std::u32string_view text);

std::u32string composed(std::u32string_view text);

struct ComposedText {
  std::u32string text;
  std::vector<int> origins;  // for each offset into `text`, its end included, the offset into the original
};

ComposedText composed_with_origins(std::u32string_view text);

}  // namespace kdlab

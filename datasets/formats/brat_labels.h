#pragma once

// brat accepts only A-Z, a-z, 0-9, _ and - in a label.

#include <string>
#include <string_view>

namespace kdlab {

/// Spells every other character by its code point: "Alérgeno" gives "Al_x00E9_rgeno".
std::string to_brat_label(std::string_view label);

/// The reverse. A label without such spellings stays as it is.
std::string from_brat_label(std::string_view label);

}  // namespace kdlab

#pragma once

#include <cstddef>

namespace kdlab {

// Input past these is refused before any work is done on it.
inline constexpr std::size_t max_file_bytes = 128 << 20;    // of a file that is read whole
inline constexpr std::size_t max_sentence_length = 20'000;  // code points
inline constexpr std::size_t max_sentence_entities = 1'000;

}  // namespace kdlab

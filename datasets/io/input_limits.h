#pragma once

#include <cstddef>

namespace kdlab {

// Input past these is refused before any work is done on it.
inline constexpr std::size_t max_file_bytes = 128 << 20;    // of a file that is read whole
inline constexpr std::size_t max_sentence_length = 20'000;  // code points
inline constexpr std::size_t max_sentence_entities = 1'000;
inline constexpr std::size_t max_record_bytes = 16 << 20;  // of one JSON record
inline constexpr int max_json_depth = 64;
inline constexpr std::size_t max_equivalents = 200;  // the members of one * line, which are related in pairs

}  // namespace kdlab

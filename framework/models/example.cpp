#include "framework/models/example.h"

#include <algorithm>

namespace kdlab {

std::int64_t count_rows(const Examples& examples) {
  std::int64_t rows = 0;
  for (const Example& example : examples) rows += example.rows();
  return rows;
}

std::vector<std::vector<const Example*>> even_batches(const Examples& examples, int count) {
  std::vector<std::vector<const Example*>> batches(count);
  const std::int64_t rows = count_rows(examples);
  for (std::int64_t first = 0; const Example& example : examples) {
    batches[(first + example.rows() / 2) * count / rows].push_back(&example);
    first += example.rows();
  }
  return batches;
}

std::vector<Window> windows_of(const Example& example, int size) {
  const int length = std::ssize(example.pieces);
  size = std::min(size, length);
  const int stride = std::max(size / 2, 1);
  std::vector<Window> windows;
  for (const int position : example.positions) {
    const int start = std::min(std::max(position - stride / 2, 0) / stride * stride, length - size);
    const auto pieces = std::span(example.pieces).subspan(start, size);
    if (windows.empty() || windows.back().pieces.data() != pieces.data()) windows.push_back({pieces});
    windows.back().positions.push_back(position - start);
  }
  return windows;
}

}  // namespace kdlab

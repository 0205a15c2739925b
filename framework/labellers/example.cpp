#include "framework/labellers/example.h"

#include <algorithm>

namespace kdlab {

std::vector<Window> windows_of(const Example& example, int size) {
  const int length = std::ssize(example.pieces);
  size = std::min(size, length);
  const int stride = std::max(size / 2, 1);
  std::vector<Window> windows;
  for (const int read : example.reads) {
    const int start = std::min(std::max(read - stride / 2, 0) / stride * stride, length - size);
    const auto pieces = std::span(example.pieces).subspan(start, size);
    if (windows.empty() || windows.back().pieces.data() != pieces.data()) windows.push_back({pieces});
    windows.back().reads.push_back(read - start);
  }
  return windows;
}

}  // namespace kdlab

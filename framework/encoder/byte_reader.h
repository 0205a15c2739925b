#pragma once

#include <string_view>

#include "datasets/io/input_error.h"

namespace kdlab {

/// Reads a file's bytes in order. Reading past their end is an InputError.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw InputError("it is truncated");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  ByteReader& skip(std::size_t count) {
    take(count);
    return *this;
  }

  /// A little-endian number.
  template <class Number>
  Number read() {
    Number number = 0;
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  /// The bytes up to the next line feed, which is skipped.
  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    skip(1);
    return text;
  }

  bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace kdlab

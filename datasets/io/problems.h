#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

/// The faults that readers have found and read past, so that a user can mend them all at once.
struct Problems {
  std::vector<std::string> messages;

  /// Adds "file:line: message".
  void add(std::string_view file, std::size_t line, std::string_view message);
  /// Runs a step, and adds the message of any InputError that ends it.
  void attempt(const std::function<void()>& step);
  /// Throws an InputError that gives the first few, if there are any.
  void throw_if_any() const;
};

}  // namespace kdlab

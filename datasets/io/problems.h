#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

/// The faults that readers have found and read past, so that a user can mend them all at once.
struct Problems {
  std::vector<std::string> messages;
  std::string advice;  // to follow the messages
  // These stop nothing, but the user must hear of them.
  std::vector<std::string> skipped;           // the faults that skip_invalid has excused
  std::vector<std::string> notes;             // such as the format that was chosen
  std::map<std::string, std::size_t> counts;  // of what was left out or changed, by its description

  /// Adds "file:line: message".
  void add(std::string_view file, std::size_t line, std::string_view message);
  /// Adds to one of the counts. None is ever 0.
  void count(const std::string& description, std::size_t number = 1);
  /// The notes, the counts and the first few skipped faults, a line for each.
  std::vector<std::string> remarks() const;
  /// Runs a step, and adds the message of any InputError that ends it.
  void attempt(const std::function<void()>& step);
  /// Throws an InputError that gives the first few, if there are any.
  void throw_if_any() const;
};

}  // namespace kdlab

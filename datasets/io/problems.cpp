#include "datasets/io/problems.h"

#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"

namespace kdlab {

void Problems::add(std::string_view file, std::size_t line, std::string_view message) {
  messages.push_back(std::format("{}:{}: {}", file, line, message));
}

void Problems::count(const std::string& description, std::size_t number) {
  if (number > 0) counts[description] += number;
}

std::vector<std::string> Problems::remarks() const {
  std::vector<std::string> lines = notes;
  for (const auto& [description, number] : counts)
    lines.push_back(std::format("{}: {}", description, number));
  if (!skipped.empty()) lines.push_back(std::format("Invalid lines and records skipped: {}", skipped.size()));
  for (std::size_t i = 0; i < std::min<std::size_t>(skipped.size(), 5); ++i)
    lines.push_back("  " + skipped[i]);
  return lines;
}

void Problems::attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const InputError& error) {
    messages.emplace_back(error.what());
  }
}

void Problems::throw_if_any() const {
  if (messages.empty()) return;
  const std::size_t shown = std::min<std::size_t>(messages.size(), 5);
  std::string text = messages[0];
  for (std::size_t i = 1; i < shown; ++i) text += '\n' + messages[i];
  if (shown < messages.size()) {
    text += std::format("\nand {} more problems; `kdlab data check` lists them all", messages.size() - shown);
  }
  throw InputError(advice.empty() ? text : text + '\n' + advice);
}

}  // namespace kdlab

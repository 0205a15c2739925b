#include "datasets/io/problems.h"

#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"

namespace kdlab {

void Problems::add(std::string_view file, std::size_t line, std::string_view message) {
  messages.push_back(std::format("{}:{}: {}", file, line, message));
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
  throw InputError(text);
}

}  // namespace kdlab

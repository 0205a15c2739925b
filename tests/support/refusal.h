#pragma once

#include <functional>
#include <string>

#include "datasets/io/input_error.h"

namespace kdlab::test {

/// The message of the InputError that a step throws, or "accepted".
inline std::string refusal(const std::function<void()>& step) {
  try {
    step();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace kdlab::test

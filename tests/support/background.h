#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <thread>

#include "framework/launch/process.h"

namespace kdlab::test {

/// A program that runs beside the test, and is killed with it.
struct Background {
  explicit Background(const std::vector<std::string>& arguments,
                      const std::map<std::string, std::string>& environment = {})
      : process({arguments, environment, out.number(), err.number()}) {}

  Descriptor out;
  Descriptor err;
  Process process;
};

/// Fails the test if that takes two minutes.
inline void wait_until(const std::string& what, const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("waited in vain until " << what);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace kdlab::test

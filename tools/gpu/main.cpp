// kdlab's side of tools/gpu-check. check.py starts it.

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/gpu/compare.h"
#include "tools/gpu/random_network.h"
#include "tools/gpu/timing.h"

namespace {

const kdlab::EncoderFamily& family_named(const std::string& name) {
  const auto found = std::ranges::find(kdlab::encoder_families(), name, &kdlab::EncoderFamily::model_type);
  if (found == kdlab::encoder_families().end()) throw std::runtime_error("no family is called " + name);
  return *found;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace kdlab;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "compare") {
    const int failures = compare_with_cpu(words.size() > 1 ? std::span(&family_named(words[1]), 1)
                                                           : std::span(encoder_families()));
    if (failures > 0) throw std::runtime_error(std::to_string(failures) + " checks failed");
    return 0;
  }
  if (words.size() != 10 || (words[0] != "train" && words[0] != "predict")) {
    throw std::runtime_error(
        "give `compare [FAMILY]`, or `train|predict FAMILY PIECES_IN_USE VOCABULARY LAYERS WIDTH HEADS "
        "INNER_WIDTH "
        "WINDOW BUCKETS`");
  }
  const auto number = [&](int index) { return std::stoi(words[index]); };
  const EncoderSizes sizes{number(3), number(4), number(5), number(6), number(7), number(8), number(9)};
  serve_timings(architecture_of(family_named(words[1]), sizes), number(2), words[0] == "train");
} catch (const std::exception& error) {
  std::cerr << "kdlab-gpu-check: " << error.what() << '\n';
  return 1;
}

#pragma once

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "framework/encoder/encoder.h"
#include "tests/support/support.h"

namespace kdlab::test {

/// A small random model of each family, which tools/references/small_encoders.py had Transformers save.
inline const std::vector<std::string> small_encoders{"small-bert",       "small-xlm-roberta", "small-roberta",
                                                     "small-camembert",  "small-distilbert",  "small-electra",
                                                     "small-modernbert", "small-deberta-v2"};

inline std::filesystem::path reference_path(const std::string& name) {
  return source_path("tests/references") / name;
}

/// Runs the test once with each of their folders.
inline std::filesystem::path each_small_encoder() {
  return reference_path(GENERATE(from_range(small_encoders)));
}

inline Encoder load_encoder(const std::filesystem::path& folder, const Compute& compute = {}) {
  const Architecture architecture = read_architecture(folder);
  return {architecture, read_weights(folder, architecture), compute};
}

}  // namespace kdlab::test

#pragma once

#include "datasets/io/input_error.h"
#include "framework/download/sources.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::test {

inline constexpr char xlm_roberta[] = "FacebookAI/xlm-roberta-base";
inline constexpr char multilingual_bert[] = "google-bert/bert-base-multilingual-cased";

/// The folder of a real encoder in the hub's cache. Downloads nothing, and skips the test if it is not there.
inline std::filesystem::path cached_encoder(const std::string& model) {
  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  try {
    return fetch_encoder({model}).folder;
  } catch (const InputError&) {
    skip_without("a real encoder: run `kdlab data fetch --encoder " + model + "`");
    throw;
  }
}

}  // namespace kdlab::test

#pragma once

#include <filesystem>

#include "framework/config/config.h"

namespace kdlab {

struct EncoderFiles {
  std::filesystem::path folder;  // config.json, the tokenizer's files and, unless `random`, the weights
  std::string commit;            // the hub's commit, or a hash of a local folder's files
  bool random = false;           // the weights are to be drawn from the seed
};

/// Finds the encoder, downloading what the cache lacks.
EncoderFiles fetch_encoder(const EncoderConfig& config);

/// Finds the corpus for load_corpus(), downloading the official one on first use.
std::filesystem::path fetch_corpus(const DataConfig& config);

}  // namespace kdlab

#pragma once

// What `data check` and `data convert` share: PATH is a corpus, or a config whose [data] table names one.

#include "framework/config/experiment.h"
#include "framework/download/sources.h"
#include "tools/cli/read_options.h"
#include "tools/cli/text_options.h"

namespace kdlab {

inline void declare_data(Options& options) {
  options.positional("path");
  declare_sentences(options);
  declare_language(options);
  declare_reading(options);
}

inline DataConfig data_option(const po::variables_map& values) {
  const std::string path = values["path"].as<std::string>();
  DataConfig config =
      path.ends_with(".toml") ? load_experiment(path).config.data : DataConfig{.corpus = path};
  config.sentences = sentences_option(values, config.sentences);
  config.language = language_option(values, config.language);
  config.reading = reading_options(values, config.reading);
  return config;
}

inline std::filesystem::path corpus_path(const DataConfig& config) {
  return std::filesystem::exists(config.corpus) ? std::filesystem::path(config.corpus) : fetch_corpus(config);
}

}  // namespace kdlab

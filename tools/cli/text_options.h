#pragma once

// Options that the commands which read text share.

#include "datasets/sentence.h"
#include "tools/cli/command.h"

namespace kdlab {

inline void declare_sentences(Options& options) {
  options.named.add_options()("sentences", po::value<std::string>()->value_name("HOW"),
                              "lines, if each line of text is a sentence, or running");
}

inline SentenceSplit sentences_option(const po::variables_map& values, SentenceSplit otherwise) {
  return values.contains("sentences") ? sentence_split_named(values["sentences"].as<std::string>())
                                      : otherwise;
}

}  // namespace kdlab

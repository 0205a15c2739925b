#pragma once

// Options that the commands which read text share.

#include "datasets/io/input_error.h"
#include "datasets/sentences.h"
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

inline void declare_language(Options& options) {
  options.named.add_options()("language", po::value<std::string>()->value_name("CODE"),
                              "the texts' language, such as es, whose rules end sentences");
}

inline std::string language_option(const po::variables_map& values, const std::string& otherwise = "") {
  if (!values.contains("language")) return otherwise;
  const auto& code = values["language"].as<std::string>();
  if (!is_language_code(code))
    throw InputError("--language must be an ISO 639 code, such as es, not " + excerpt(code));
  return code;
}

/// A model's rules, but for --sentences. Asking for lines by name leaves even the longest whole.
inline SentenceRules rules_option(const po::variables_map& values, SentenceRules rules) {
  rules.split = sentences_option(values, rules.split);
  if (values.contains("sentences")) rules.longest_line = 0;
  return rules;
}

inline void declare_symmetric(Options& options) {
  options.named.add_options()(
      "symmetric",
      po::value<std::vector<std::string>>()->multitoken()->default_value({}, "")->value_name("LABEL..."),
      "relation labels that have no direction");
}

inline Labels symmetric_option(const po::variables_map& values) {
  const auto& labels = values["symmetric"].as<std::vector<std::string>>();
  return {labels.begin(), labels.end()};
}

}  // namespace kdlab

#pragma once

// The commands that apply a trained model. `kdlab` and `kdlab-worker` take the same arguments, but the
// worker's MODEL is a folder.

#include "tools/cli/read_options.h"
#include "tools/cli/text_options.h"

namespace kdlab {

inline void declare_model_options(Options& options) {
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  declare_sentences(options);
  declare_reading(options);
  auto add = options.named.add_options();
  add("device", text("DEVICE")->default_value("auto"), "auto, cpu or cuda");
  add("precision", text("TYPE"), "auto, bf16, fp32 or int8; by default as in the run's config");
  add("threads", po::value<int>()->default_value(0)->value_name("N"), "0 for every core");
  options.results();
}

inline void declare_predict(Options& options) {
  options.positional("model");
  options.positional("input");
  auto add = options.named.add_options();
  add("out", po::value<std::string>()->value_name("DIR"),
      "the folder to write to; without it, JSONL is printed");
  add("format", po::value<std::string>()->value_name("FORMAT"),
      "brat (NAME.txt and NAME.ann, the default), jsonl, conll, label-studio, dygie or spert");
  add("given-entities", po::bool_switch(), "find only relations, between the entities that the input has");
  declare_model_options(options);
  options.named.add_options()("json", po::bool_switch(), "the same as --format jsonl");
}

inline void declare_evaluate(Options& options) {
  options.positional("model");
  options.positional("corpus");
  declare_symmetric(options);
  declare_model_options(options);
  options.json();
}

}  // namespace kdlab

#pragma once

// `kdlab predict` and `kdlab-worker predict` take the same arguments, but the worker's RUN is a folder.

#include "tools/cli/text_options.h"

namespace kdlab {

inline void declare_predict(Options& options) {
  options.positional("run");
  options.positional("input");
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  auto add = options.named.add_options();
  add("out", text("DIR"), "the folder to write to; without it, JSONL is printed");
  add("format", text("FORMAT"), "brat (NAME.txt and NAME.ann, the default) or jsonl");
  add("given-entities", po::bool_switch(), "find only relations, between the entities in NAME.ann");
  declare_sentences(options);
  add("device", text("DEVICE")->default_value("auto"), "auto, cpu or cuda");
  add("precision", text("TYPE"), "auto, bf16, fp32 or int8; by default as in the run's config");
  add("threads", po::value<int>()->default_value(0)->value_name("N"), "0 for every core");
  options.results();
  options.named.add_options()("json", po::bool_switch(), "the same as --format jsonl");
}

}  // namespace kdlab

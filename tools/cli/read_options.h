#pragma once

// Options of the commands that read annotated files. Each stands for the key of its name in [data].

#include "datasets/formats/formats.h"
#include "tools/cli/command.h"

namespace kdlab {

inline void declare_reading(Options& options) {
  const auto list = [](const char* name) {
    return po::value<std::vector<std::string>>()->multitoken()->value_name(name);
  };
  auto add = options.named.add_options();
  add("from", po::value<std::string>()->value_name("FORMAT"),
      ("the files' format: " + format_names()).c_str());
  add("skip-invalid", po::bool_switch(), "skip and count invalid lines and records");
  add("tag-names", list("TAG..."), "what the tags 0, 1, 2... stand for");
  add("columns", list("ROLE..."), "what each column holds: token, tag or -");
}

inline ReadOptions reading_options(const po::variables_map& values, ReadOptions options = {}) {
  if (values.contains("from")) options.format = format_named(values["from"].as<std::string>())->name;
  if (values["skip-invalid"].as<bool>()) options.skip_invalid = true;
  if (values.contains("tag-names")) options.tag_names = values["tag-names"].as<std::vector<std::string>>();
  if (values.contains("columns")) options.columns = values["columns"].as<std::vector<std::string>>();
  return options;
}

}  // namespace kdlab

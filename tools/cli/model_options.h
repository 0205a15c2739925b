#pragma once

// The commands that apply a trained model. `kdlab` and `kdlab-worker` take the same arguments, but the
// worker's MODEL is a folder.

#include <charconv>
#include <format>

#include "framework/config/models.h"
#include "reports/views.h"
#include "tools/cli/read_options.h"
#include "tools/cli/text_options.h"

namespace kdlab {

inline void declare_model_options(Options& options) {
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  declare_sentences(options);
  auto add = options.named.add_options();
  add("device", text("DEVICE")->default_value("auto"), "auto, cpu or cuda");
  add("precision", text("TYPE"), "auto, bf16, int16, fp32 or int8; by default as in the run's config");
  add("entity-threshold", text("P"), "for a joint model, the least confidence of an entity");
  add("relation-threshold", text("P"), "the same for a relation");
  add("threads", po::value<int>()->default_value(0)->value_name("N"), "0 for every core");
  options.results();
}

/// A model's decoding settings, but for the thresholds that were given.
inline HeadSettings decoding_option(const po::variables_map& values, HeadSettings decoding) {
  for (const Task task : all_tasks) {
    const char* option = task == Task::entities ? "entity-threshold" : "relation-threshold";
    if (!values.contains(option)) continue;
    if (!decoding.contains(threshold_name(task)))
      throw InputError(std::format("--{} is for a joint model, and this one has two labellers", option));
    const auto& text = values[option].as<std::string>();
    double& least = decoding[threshold_name(task)] = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, least).ptr != end || !(least > 0 && least <= 1))
      throw InputError(std::format("--{} must be a number above 0 and at most 1", option));
  }
  return decoding;
}

inline void declare_predict(Options& options) {
  options.positional("model");
  options.positional("input");
  auto add = options.named.add_options();
  add("out", po::value<std::string>()->value_name("DIR"),
      "the folder to write to; without it, JSONL is printed");
  add("format", po::value<std::string>()->value_name("FORMAT"),
      "brat (NAME.txt and NAME.ann, the default), jsonl, conll, label-studio, dygie, spert, html or text");
  add("given-entities", po::bool_switch(), "find only relations, between the entities that the input has");
  declare_reading(options);
  declare_model_options(options);
  options.named.add_options()("json", po::bool_switch(), "the same as --format jsonl");
}

inline const Format& output_format(const std::string& name) {
  const Format* view = view_named(name);
  return view != nullptr ? *view : writable_format(name);
}

inline void declare_annotate(Options& options) {
  options.positional("model");
  declare_model_options(options);
}

inline void declare_evaluate(Options& options) {
  options.positional("model");
  options.positional("corpus");
  declare_symmetric(options);
  declare_reading(options);
  declare_model_options(options);
  options.json();
}

}  // namespace kdlab

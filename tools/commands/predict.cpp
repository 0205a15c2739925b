#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"
#include "framework/launch/launcher.h"
#include "framework/predict/trained_model.h"
#include "tools/cli/predict_options.h"

namespace kdlab {
namespace {

void check_predict_options(const po::variables_map& values) {
  const auto one_of = [&](const char* name, const std::vector<std::string>& choices) {
    if (!values.contains(name) || std::ranges::count(choices, values[name].as<std::string>()) > 0) return;
    std::string list;
    for (const std::string& choice : choices) list += (list.empty() ? "" : ", ") + choice;
    throw InputError(std::format("--{} must be one of {}", name, list));
  };
  one_of("format", {"brat", "jsonl"});
  one_of("device", {"auto", "cpu", "cuda"});
  one_of("precision", {"auto", "bf16", "fp32", "int8"});
  if (const int threads = values["threads"].as<int>(); threads < 0 || threads > 4096) {
    throw InputError("--threads must be from 0 to 4096");
  }
  const bool brat = values.contains("format") && values["format"].as<std::string>() == "brat";
  if (brat && (values["json"].as<bool>() || !values.contains("out"))) {
    throw InputError("--format brat writes pairs of files: give --out DIR, and not --json");
  }
}

void run_predict(const po::variables_map& values) {
  check_predict_options(values);
  const std::filesystem::path folder =
      find_model_folder(values["run"].as<std::string>(), values["results"].as<std::string>());
  std::vector<std::string> arguments{"predict", "--run=" + folder.string(),
                                     std::format("--threads={}", values["threads"].as<int>())};
  for (const char* name : {"input", "out", "format", "sentences", "device", "precision"}) {
    if (values.contains(name))
      arguments.push_back(std::format("--{}={}", name, values[name].as<std::string>()));
  }
  for (const char* name : {"given-entities", "json"}) {
    if (values[name].as<bool>()) arguments.push_back(std::format("--{}", name));
  }
  hand_over_to_worker(std::move(arguments));
}

const Registration predict_command({
    .name = "predict",
    .usage = "RUN|MODEL_FOLDER FILE|FOLDER|- [--out DIR] [OPTION]...",
    .summary = "Annotate text with a trained run or an exported model",
    .example = "kdlab predict quickstart notes.txt --out annotated --sentences running",
    .declare = declare_predict,
    .run = run_predict,
});

}  // namespace
}  // namespace kdlab

// `predict`, `annotate` and `evaluate`, which check their options, find the model and hand over to the
// worker.

#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"
#include "framework/launch/launcher.h"
#include "framework/predict/trained_model.h"
#include "tools/cli/model_options.h"

namespace kdlab::model_commands {
namespace {

void require_one_of(const po::variables_map& values, const char* name,
                    const std::vector<std::string>& choices) {
  if (!values.contains(name) || std::ranges::count(choices, values[name].as<std::string>()) > 0) return;
  std::string list;
  for (const std::string& choice : choices) list += (list.empty() ? "" : ", ") + choice;
  throw InputError(std::format("--{} must be one of {}", name, list));
}

[[noreturn]] void hand_over(const std::string& command, const po::variables_map& values) {
  require_one_of(values, "device", {"auto", "cpu", "cuda"});
  require_one_of(values, "precision", {"auto", "bf16", "int16", "fp32", "int8"});
  const int threads = values["threads"].as<int>();
  if (threads < 0 || threads > 4096) throw InputError("--threads must be from 0 to 4096");
  const std::filesystem::path folder =
      find_model_folder(values["model"].as<std::string>(), values["results"].as<std::string>());
  std::vector<std::string> arguments{command, "--model=" + folder.string(),
                                     std::format("--threads={}", threads)};
  for (const auto& [name, value] : values) {
    if (name == "model") continue;
    if (const auto* text = boost::any_cast<std::string>(&value.value())) {
      arguments.push_back(std::format("--{}={}", name, *text));
    } else if (const auto* flag = boost::any_cast<bool>(&value.value()); flag != nullptr && *flag) {
      arguments.push_back("--" + name);
    } else if (const auto* list = boost::any_cast<std::vector<std::string>>(&value.value())) {
      for (const std::string& element : *list) arguments.push_back(std::format("--{}={}", name, element));
    }
  }
  hand_over_to_worker(std::move(arguments));
}

void run_predict(const po::variables_map& values) {
  const std::string_view format =
      values.contains("format") ? output_format(values["format"].as<std::string>()).name : "jsonl";
  if (format != "jsonl" && values["json"].as<bool>()) throw InputError("give --json or --format, not both");
  if (format != "jsonl" && format != "text" && !values.contains("out"))
    throw InputError(std::format("--format {} writes files: give --out DIR", format));
  hand_over("predict", values);
}

const Registration predict_command({
    .name = "predict",
    .usage = "RUN|MODEL_FOLDER FILE|FOLDER|- [--out DIR] [OPTION]...",
    .summary = "Annotate text with a trained run or an exported model",
    .example = "kdlab predict quickstart notes.txt --out annotated --sentences running",
    .declare = declare_predict,
    .run = run_predict,
});

const Registration annotate_command({
    .name = "annotate",
    .usage = "RUN|MODEL_FOLDER [OPTION]...",
    .summary = "Keep a model loaded, and answer a program's texts as lines of JSON",
    .example = R"(echo '{"text": "Asthma inflames the airways."}' | kdlab annotate quickstart)",
    .declare = declare_annotate,
    .run = [](const po::variables_map& values) { hand_over("annotate", values); },
});

const Registration evaluate_command({
    .name = "evaluate",
    .usage = "RUN|MODEL_FOLDER CORPUS [OPTION]...",
    .summary = "Score a trained run or an exported model on the whole of a corpus",
    .example = "kdlab evaluate quickstart other-corpus/test",
    .declare = declare_evaluate,
    .run = [](const po::variables_map& values) { hand_over("evaluate", values); },
});

}  // namespace
}  // namespace kdlab::model_commands

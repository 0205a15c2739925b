#include "framework/predict/inputs.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <set>

#include "datasets/formats/brat.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  return *fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder)).begin() != "..";
}

/// A corpus's test.txt holds tokens and tags, but anyone may give that name to plain text.
bool is_tagged_split(const fs::path& file) {
  if (split_named(file.filename()).empty() || fs::exists(annotation_file(file)) || !fs::is_regular_file(file))
    return false;
  std::ifstream lines(file);
  std::string line;
  for (int read = 0; read < 100 && std::getline(lines, line); ++read) {
    std::string_view rest = line;
    const std::vector<std::string_view> fields = split_fields(take_line(rest));
    if (fields.size() < 2 || fields.back() != "O") continue;
    Problems problems;
    problems.attempt([&] { format_named("conll")->read(file, problems); });
    return problems.messages.empty();
  }
  return false;
}

InputFile input_file(const fs::path& path, fs::path name, bool given_entities) {
  const Format* format = is_tagged_split(path) ? format_named("conll") : format_with_extension(path);
  if (format != nullptr && format->gives_sentences) return {path, name.replace_extension(".txt"), format};
  if (extension_of(name) != ".txt") name += ".txt";
  return {path, name, given_entities ? format_named("brat") : nullptr};
}

}  // namespace

std::vector<InputFile> list_inputs(const PredictionJob& job) {
  if (job.input == "-") {
    if (job.given_entities)
      throw InputError("given entities are read from NAME.ann beside NAME.txt, not from a pipe");
    return {{"-", "stdin.txt"}};
  }
  std::vector<fs::path> files = files_under(job.input);
  if (!fs::is_directory(job.input)) {
    if (extension_of(job.input) == ".ann") files[0].replace_extension(".txt");
    return {input_file(files[0], files[0].filename(), job.given_entities)};
  }
  // Earlier results in a folder within the input are no input.
  const bool holds_out = job.out && !is_within(job.input, *job.out) && is_within(*job.out, job.input);
  std::vector<InputFile> inputs;
  for (const fs::path& file : files) {
    if (format_with_extension(file) == nullptr || (holds_out && is_within(file, *job.out))) continue;
    inputs.push_back(input_file(file, file.lexically_relative(job.input), job.given_entities));
  }
  const auto is_text = [](const InputFile& input) {
    return input.format == nullptr || !input.format->gives_sentences;
  };
  if (std::ranges::any_of(inputs, is_text))
    std::erase_if(inputs, [](const InputFile& input) { return extension_of(input.path) != ".txt"; });
  if (inputs.empty()) throw InputError(job.input.string() + " holds no .txt, .conll or .jsonl files");
  for (std::set<fs::path> names; const InputFile& input : inputs) {
    if (job.out && !names.insert(fs::path(input.name).replace_extension()).second)
      throw InputError(
          std::format("{} and another file would have one output; rename one", input.path.string()));
  }
  return inputs;
}

}  // namespace kdlab

#include "framework/predict/inputs.h"

#include <algorithm>
#include <format>
#include <set>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  return *fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder)).begin() != "..";
}

/// Text is streamed, unless the output's format needs each document whole.
const Format* text_format(const PredictionJob& job) {
  static constexpr Format whole{"text", ".txt", false,
                                [](const fs::path& file, const ReadOptions&, Problems&) {
                                  return Documents{{.text = decode_utf8(read_text(file)), .file = file}};
                                }};
  return job.format != nullptr ? &whole : nullptr;
}

InputFile input_file(const fs::path& path, fs::path name, const PredictionJob& job) {
  const Format* format = format_of(path, job.reading);
  if (format != nullptr && format->holds_records) return {path, stem_of(name) + ".txt", format};
  if (has_corpus_extension(path)) throw InputError(unknown_format(path.native()));
  if (extension_of(name) != ".txt") name += ".txt";
  if (!job.given_entities) return {path, name, text_format(job)};
  return {path, name, format != nullptr ? format : format_named("brat")};
}

bool is_plain_text(const InputFile& input) { return input.format == nullptr || !input.format->holds_records; }

}  // namespace

std::vector<InputFile> list_inputs(const PredictionJob& job) {
  if (job.input == "-") {
    if (job.given_entities)
      throw InputError("given entities are read from NAME.ann beside NAME.txt, not from a pipe");
    return {{job.format != nullptr ? "/dev/stdin" : "-", "stdin.txt", text_format(job)}};
  }
  std::vector<fs::path> files = files_under(job.input);
  if (!fs::is_directory(job.input)) {
    if (extension_of(job.input) == ".ann") files[0].replace_extension(".txt");
    return {input_file(files[0], files[0].filename(), job)};
  }
  // Earlier results in a folder within the input are no input.
  const bool holds_out = job.out && !is_within(job.input, *job.out) && is_within(*job.out, job.input);
  std::vector<InputFile> inputs;
  std::erase_if(files, [&](const fs::path& file) { return holds_out && is_within(file, *job.out); });
  const auto add_files = [&](bool texts) {
    for (const fs::path& file : files) {
      if ((extension_of(file) == ".txt") != texts) continue;
      InputFile input = input_file(file, file.lexically_relative(job.input), job);
      if (texts || !is_plain_text(input)) inputs.push_back(std::move(input));
    }
  };
  add_files(true);
  if (std::ranges::none_of(inputs, is_plain_text)) add_files(false);
  std::ranges::sort(inputs, {}, &InputFile::path);
  if (inputs.empty())
    throw InputError(
        std::format("{} holds no .txt files, nor any in {}", job.input.string(), format_names()));
  for (std::set<fs::path> names; const InputFile& input : inputs) {
    if (job.out && !names.insert(fs::path(input.name).replace_extension()).second)
      throw InputError(
          std::format("{} and another file would have one output; rename one", input.path.string()));
  }
  return inputs;
}

}  // namespace kdlab

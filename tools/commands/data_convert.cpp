#include <format>
#include <iostream>
#include <map>

#include "datasets/corpus.h"
#include "datasets/formats/brat.h"
#include "datasets/formats/json_formats.h"
#include "datasets/io/files.h"
#include "datasets/official_layout.h"
#include "tools/cli/data_options.h"

namespace kdlab::convert_command {
namespace {

namespace fs = std::filesystem;

using ConvertedFiles = std::map<fs::path, std::string>;

/// A text with standoff annotations stays as it is, and with it its offsets and ids.
BratPair converted_pair(AnnotatedFile file, const DataConfig& data) {
  if (!file.format->holds_records) {
    const Document& document = file.documents.at(0);
    return {encode_utf8(document.text), StandoffWriter(true).lines(document, 0)};
  }
  std::vector<AnnotatedFile> alone;
  alone.push_back(std::move(file));
  Documents documents = documents_of(std::move(alone));
  for (Document& document : documents) cut_sentences(document, {data.sentences, data.language});
  return to_brat(documents);
}

ConvertedFiles convert_to_brat(std::vector<AnnotatedFile> files, const DataConfig& data,
                               const fs::path& out) {
  const bool names_file = out.extension() == ".txt" || out.extension() == ".ann";
  ConvertedFiles converted;
  for (AnnotatedFile& file : files) {
    const fs::path text_file =
        names_file ? fs::path(out).replace_extension(".txt") : out / (stem_of(file.name) + ".txt");
    if (converted.contains(text_file)) {
      throw InputError(
          std::format("{} and another file would both become {}", file.path.string(), text_file.string()));
    }
    BratPair pair = converted_pair(std::move(file), data);
    converted[text_file] = std::move(pair.text);
    converted[annotation_file(text_file)] = std::move(pair.annotations);
  }
  return converted;
}

std::string convert_whole(std::vector<AnnotatedFile> files, const DataConfig& data, const Format& format,
                          Problems& problems) {
  Splits all{documents_of(std::move(files))};
  cut_splits(all, data, problems);
  problems.throw_if_any();
  return format.write(all.training, problems);
}

/// The splits that a run would use, drawn ones too.
ConvertedFiles convert_splits(const DataConfig& data, const Format& format, const fs::path& out,
                              Problems& problems) {
  SentenceRules rules;
  const Splits splits = read_splits(corpus_path(data), data, rules, problems);
  problems.throw_if_any();
  ConvertedFiles converted;
  for (const auto& [name, documents] :
       {std::pair{"train", &splits.training}, {"dev", &splits.develop}, {"test", &splits.testing}}) {
    const fs::path file = out / std::format("{}{}", name, format.extension);
    if (format.write != nullptr) {
      converted[file] = format.write(*documents, problems);
      continue;
    }
    BratPair pair = to_brat(*documents);
    converted[out / name / file.filename()] = std::move(pair.text);
    converted[annotation_file(out / name / file.filename())] = std::move(pair.annotations);
  }
  if (format.name == "spert")
    converted[out / "types.json"] =
        spert::types({&splits.training, &splits.develop, &splits.testing}, data.symmetric);
  return converted;
}

void write_converted(const ConvertedFiles& converted) {
  for (const auto& [path, content] : converted) {
    if (!fs::exists(path)) continue;
    if (!fs::is_regular_file(path) || (!fs::is_empty(path) && read_file(path) != content)) {
      throw InputError(
          std::format("will not overwrite {}; remove it or choose another --out", path.string()));
    }
  }
  for (const auto& [path, content] : converted) write_file(path, content);
}

void run(const po::variables_map& values) {
  const Format& format = writable_format(values["to"].as<std::string>());
  const bool is_brat = format.write == nullptr;
  const fs::path out = values.contains("out") ? values["out"].as<std::string>() : "";
  const bool with_splits = values["splits"].as<bool>() ||
                           (!is_brat && !out.empty() && (!out.has_filename() || fs::is_directory(out)));
  if ((is_brat || with_splits) && out.empty()) throw InputError("this writes several files: give --out DIR");
  const DataConfig data = data_option(values);
  Problems problems;
  if (with_splits) {
    write_converted(convert_splits(data, format, out, problems));
  } else {
    const fs::path path = corpus_path(data);
    Folder folder = read_folder(has_official_layout(path) ? path / "ref" : path, problems, data.reading);
    problems.throw_if_any();
    if (is_brat) {
      write_converted(convert_to_brat(std::move(folder.files), data, out));
    } else if (std::string text = convert_whole(std::move(folder.files), data, format, problems);
               out.empty()) {
      std::cout << text << std::flush;
    } else {
      write_converted({{out, std::move(text)}});
    }
  }
  for (const std::string& remark : problems.remarks()) std::cerr << remark << '\n';
}

const Registration registration({
    .name = "data convert",
    .usage = "PATH|CONFIG.toml --to FORMAT [--out PATH] [--splits] [OPTION]...",
    .summary = "Convert a file, or a corpus with its splits, to another format",
    .example = "kdlab data convert my-corpus --to spert --splits --out for-spert",
    .declare =
        [](Options& options) {
          auto add = options.named.add_options();
          add("to", po::value<std::string>()->required()->value_name("FORMAT"),
              "brat, conll, jsonl, label-studio, dygie or spert");
          add("out", po::value<std::string>()->value_name("PATH"),
              "a folder for brat or --splits; else a file, in place of standard output");
          add("splits", po::bool_switch(), "write train, dev and test, split as a run splits them");
          declare_data(options);
        },
    .run = run,
});

}  // namespace
}  // namespace kdlab::convert_command

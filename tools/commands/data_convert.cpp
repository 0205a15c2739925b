#include <algorithm>
#include <format>
#include <iostream>
#include <map>

#include "datasets/corpus.h"
#include "datasets/formats/brat.h"
#include "datasets/formats/conll.h"
#include "datasets/formats/jsonl.h"
#include "datasets/io/files.h"
#include "datasets/io/text.h"
#include "datasets/official_layout.h"
#include "tools/cli/text_options.h"

namespace kdlab {
namespace {

using ConvertedFiles = std::map<std::filesystem::path, std::string>;

/// A BRAT pair keeps its text as it is, and with it its offsets, ids and relations across sentences.
BratPair converted_pair(const AnnotatedFile& file) {
  if (file.format->gives_sentences) return to_brat(file.documents);
  const Document& document = file.documents.at(0);
  return {encode_utf8(document.text), StandoffWriter(true).lines(document, 0)};
}

ConvertedFiles convert_to_brat(std::vector<AnnotatedFile>& files, const std::filesystem::path& out) {
  const bool names_file = out.extension() == ".txt" || out.extension() == ".ann";
  ConvertedFiles converted;
  for (AnnotatedFile& file : files) {
    std::filesystem::path text_file = names_file ? out : out / file.name;
    text_file.replace_extension(".txt");
    if (converted.contains(text_file)) {
      throw InputError(
          std::format("{} and another file would both become {}", file.path.string(), text_file.string()));
    }
    BratPair pair = converted_pair(file);
    converted[text_file] = std::move(pair.text);
    converted[annotation_file(text_file)] = std::move(pair.annotations);
  }
  return converted;
}

/// Says on standard error what the format cannot hold.
std::string convert_to_lines(std::vector<AnnotatedFile> files, const DataConfig& data, bool conll) {
  Splits all{documents_of(std::move(files))};
  Problems problems;
  cut_splits(all, data, problems);
  problems.throw_if_any();
  const Documents& documents = all.training;
  const bool marks_documents =
      conll && documents.size() > 1 &&
      std::ranges::any_of(documents, [](const Document& d) { return d.sentences.size() > 1; });
  std::string lines;
  int entities = 0;
  std::size_t relations = 0;
  for (const Document& document : documents) {
    if (marks_documents) lines += "-DOCSTART-\tO\n\n";
    lines += conll ? to_conll(document, entities) : to_jsonl(document);
    if (conll) relations += document.relations.size();
  }
  if (entities > 0) std::cerr << "Entities that IOB tags cannot hold exactly: " << entities << '\n';
  if (relations > 0) std::cerr << "Relations left out: " << relations << '\n';
  return lines;
}

void write_converted(const ConvertedFiles& converted) {
  for (const auto& [path, content] : converted) {
    if (!std::filesystem::exists(path)) continue;
    if (!std::filesystem::is_regular_file(path) ||
        (!std::filesystem::is_empty(path) && read_file(path) != content)) {
      throw InputError(
          std::format("will not overwrite {}; remove it or choose another --out", path.string()));
    }
  }
  for (const auto& [path, content] : converted) write_file(path, content);
}

void run_data_convert(const po::variables_map& values) {
  const std::string to = values["to"].as<std::string>();
  if (to != "brat" && to != "conll" && to != "jsonl") {
    throw InputError(std::format("--to must be brat, conll or jsonl, not {}", excerpt(to)));
  }
  if (to == "brat" && !values.contains("out"))
    throw InputError("--to brat writes pairs of files: give --out DIR");
  std::filesystem::path path = values["path"].as<std::string>();
  if (has_official_layout(path)) path /= "ref";
  const DataConfig data{.language = language_option(values),
                        .sentences = sentences_option(values, SentenceSplit::lines)};
  Problems problems;
  std::vector<AnnotatedFile> files = read_annotated(path, problems);
  problems.throw_if_any();
  if (!values.contains("out")) {
    std::cout << convert_to_lines(std::move(files), data, to == "conll");
    return;
  }
  const std::filesystem::path out = values["out"].as<std::string>();
  write_converted(to == "brat"
                      ? convert_to_brat(files, out)
                      : ConvertedFiles{{out, convert_to_lines(std::move(files), data, to == "conll")}});
}

const Registration data_convert_command({
    .name = "data convert",
    .usage = "PATH --to brat|conll|jsonl [--out PATH] [OPTION]...",
    .summary = "Convert a file or a folder between BRAT, CoNLL and JSONL",
    .example = "kdlab data convert my-corpus --to jsonl --out my-corpus.jsonl",
    .declare =
        [](Options& options) {
          options.positional("path");
          auto add = options.named.add_options();
          add("to", po::value<std::string>()->required()->value_name("FORMAT"), "brat, conll or jsonl");
          add("out", po::value<std::string>()->value_name("PATH"),
              "a folder for brat; for the others a file, in place of standard output");
          declare_sentences(options);
          declare_language(options);
        },
    .run = run_data_convert,
});

}  // namespace
}  // namespace kdlab

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>

#include "datasets/corpus.h"
#include "datasets/formats/brat.h"
#include "datasets/formats/formats.h"
#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "datasets/sentences.h"
#include "framework/config/config.h"
#include "framework/config/tables.h"
#include "tools/cli/text_options.h"

namespace kdlab::init_command {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starting_config = R"(# A kdlab experiment. Paths start in this file's folder.
# `kdlab run experiment.toml --dry-run` checks it, and prints every key with its meaning.

seed = 1  # or several, each a run of its own: seeds = [1, 2, 3]

[data]
# A folder or file in any format that kdlab reads. Its train, dev and test parts, if it has them, are the splits;
# otherwise documents are drawn for develop and testing.
corpus = {}
sentences = "{}"  # how .txt files are cut: "lines" if each line is one sentence, else "running"
language = "{}"  # such as "es": its rules end sentences
symmetric = []  # the relation labels that have no direction
develop_share = 0.1
testing_share = 0.1

[encoder]
# A name on the Hugging Face hub, or a folder. "tiny-random" needs no download, and shows in seconds that all works.
model = "{}"

[joint]  # one encoder that finds entities and, if the corpus has any, relations
epochs = {}  # a small corpus needs more
)";

/// A corpus that gives its sentences is most likely used on text that has one per line.
SentenceSplit starting_split(const fs::path& corpus) {
  const std::vector<fs::path> files = exists(corpus) ? files_under(corpus) : std::vector<fs::path>();
  const bool has_brat =
      std::ranges::any_of(files, [](const fs::path& file) { return exists(annotation_file(file)); });
  return files.empty() || has_brat ? SentenceSplit::running : SentenceSplit::lines;
}

const char* starting_encoder(const std::string& language) {
  return language == "en" ? "FacebookAI/roberta-base" : "FacebookAI/xlm-roberta-base";
}

/// The recipe's epochs suit 30,000 words. Other corpora get as many steps, within limits.
int starting_epochs(const fs::path& corpus, const DataConfig& data) {
  const int usual = JointConfig().training.epochs;
  if (!exists(corpus)) return usual;
  Problems problems;
  SentenceRules rules;
  double words = 0;
  problems.attempt([&] {
    for (const Document& document : read_splits(corpus, data, rules, problems).training)
      words += std::ssize(split_words(document.text));
  });
  if (!problems.messages.empty()) {
    std::cerr << std::format(
        "Warning: the corpus has problems, which `kdlab data check` lists. The first:\n{}\n",
        problems.messages.front());
  }
  return words == 0 ? usual : std::clamp<int>(std::lround(usual * 30'000 / words), 3, 50);
}

void run(const po::variables_map& values) {
  const fs::path folder = values["folder"].as<std::string>();
  const fs::path file = folder / "experiment.toml";
  if (exists(folder) && !is_directory(folder)) throw InputError(folder.string() + " is not a folder");
  if (exists(symlink_status(file))) throw InputError(file.string() + " exists already, and is left as it is");
  const bool given = values.contains("corpus");
  const fs::path corpus = given ? fs::path(values["corpus"].as<std::string>()) : folder / "corpus";
  if (given && !exists(corpus)) throw InputError("--corpus: there is no " + corpus.string());
  std::string relative = fs::relative(absolute(corpus), absolute(file).parent_path());
  if (!relative.starts_with('.')) relative = "./" + relative;  // a folder may share a bundled corpus's name
  const DataConfig data{.language = language_option(values), .sentences = starting_split(corpus)};
  write_file(file, std::format(starting_config, toml_text(toml::value(relative)),
                               sentence_split_name(data.sentences), data.language,
                               starting_encoder(data.language), starting_epochs(corpus, data)));
  std::cout << "Wrote " << file.string() << ".\n";
  if (!exists(corpus))
    std::cout << "Put your annotated files in " << corpus.string() << ", or set data.corpus.\n";
  std::cout << std::format("Next:\n  kdlab data check {0}\n  kdlab run {0}\n", shell_quoted(file));
}

void declare(Options& options) {
  options.positional("folder");
  options.named.add_options()("corpus", po::value<std::string>()->value_name("PATH"),
                              "your annotated files (default: DIR/corpus)");
  declare_language(options);
}

const Registration registration({"init", "DIR [--corpus PATH] [--language CODE]",
                                 "Write a commented config to start from",
                                 "kdlab init my-study --corpus annotations", declare, run});

}  // namespace
}  // namespace kdlab::init_command

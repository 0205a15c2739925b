#include <algorithm>
#include <format>
#include <iostream>

#include "datasets/formats/brat.h"
#include "datasets/formats/formats.h"
#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "datasets/sentences.h"
#include "framework/config/tables.h"
#include "tools/cli/command.h"

namespace kdlab::init_command {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starting_config = R"(# A kdlab experiment. Paths start in this file's folder.
# `kdlab run experiment.toml --dry-run` checks it, and prints every key with its meaning.

seed = 1  # or several, each a run of its own: seeds = [1, 2, 3]

[data]
# A folder of BRAT .txt and .ann pairs, or a .conll or .jsonl file. Its subfolders train, dev and test, if it has
# them, are the splits; otherwise documents are drawn for develop and testing.
corpus = {}
sentences = "{}"  # how .txt files are cut: "lines" if each line is one sentence, else "running"
language = ""  # such as "es": its rules end sentences
symmetric = []  # the relation labels that have no direction
develop_share = 0.1
testing_share = 0.1

[encoder]
# A name on the Hugging Face hub, or a folder. "tiny-random" needs no download, and shows in seconds that all works.
model = "FacebookAI/xlm-roberta-base"

[entities]
labeller = "iob"  # "dictionary" is a baseline that needs no training
epochs = 10
batch_size = 16
learning_rate = 5e-5
warmup = 0.1
evaluations = 5  # how often develop is scored; the best checkpoint is kept

[relations]  # left out for a corpus without relations
labeller = "pair-markers"  # or "dictionary"
epochs = 3
batch_size = 16
learning_rate = 5e-5
warmup = 0.1
evaluations = 3
keep_unrelated = 0.2  # the share of the unrelated pairs in each epoch; less is faster
)";

/// A corpus that gives its sentences is most likely used on text that has one per line.
SentenceSplit starting_split(const fs::path& corpus) {
  const std::vector<fs::path> files = exists(corpus) ? files_under(corpus) : std::vector<fs::path>();
  const bool has_brat =
      std::ranges::any_of(files, [](const fs::path& file) { return exists(annotation_file(file)); });
  return files.empty() || has_brat ? SentenceSplit::running : SentenceSplit::lines;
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
  write_file(file, std::format(starting_config, toml_text(toml::value(relative)),
                               sentence_split_name(starting_split(corpus))));
  std::cout << "Wrote " << file.string() << ".\n";
  if (!exists(corpus))
    std::cout << "Put your annotated files in " << corpus.string() << ", or set data.corpus.\n";
  std::cout << std::format("Next:\n  kdlab data check {0}\n  kdlab run {0}\n", shell_quoted(file));
}

void declare(Options& options) {
  options.positional("folder");
  options.named.add_options()("corpus", po::value<std::string>()->value_name("PATH"),
                              "your annotated files (default: DIR/corpus)");
}

const Registration registration({"init", "DIR [--corpus PATH]", "Write a commented config to start from",
                                 "kdlab init my-study --corpus annotations", declare, run});

}  // namespace
}  // namespace kdlab::init_command

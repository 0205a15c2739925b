#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "datasets/splits.h"
#include "framework/config/experiment.h"
#include "framework/download/sources.h"
#include "metrics/survey.h"
#include "tools/cli/text_options.h"

namespace kdlab {
namespace {

using Findings = nlohmann::ordered_json;
using NamedSplits = std::vector<std::pair<std::string, Sentences>>;  // training first

/// The corpus's splits, or all its sentences as one if it cannot be split.
NamedSplits read_for_check(const DataConfig& config, Problems& problems, std::string& note) {
  const std::filesystem::path path =
      std::filesystem::exists(config.corpus) ? std::filesystem::path(config.corpus) : fetch_corpus(config);
  Splits splits;
  if (has_official_layout(path)) {
    splits = read_official_splits(path, problems);
    for (const char* split : {"develop", "testing"}) {
      for (const int number : {1, 2, 3})
        problems.attempt([&] { read_scenario(path / "eval" / split, number); });
    }
  } else {
    std::vector<AnnotatedFile> files = read_annotated(path, config.sentences, problems);
    problems.attempt([&] {
      try {
        splits = split_files(files, config);
      } catch (const TooFewDocuments& error) {
        note = error.what();
      }
    });
    if (splits.training.empty()) {
      NamedSplits all{{"all", {}}};
      for (AnnotatedFile& file : files) append_documents(all[0].second, std::move(file.documents));
      return all;
    }
  }
  NamedSplits named;
  named.emplace_back("training", std::move(splits.training));
  named.emplace_back("develop", std::move(splits.develop));
  named.emplace_back("testing", std::move(splits.testing));
  return named;
}

Findings survey_splits(const NamedSplits& splits) {
  const LabelCensus training = count_labels(splits[0].second);
  Findings all;
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const auto& [name, sentences] = splits[i];
    const LabelCensus census = count_labels(sentences);
    Findings& found = all[name];
    found["sentences"] = sentences.size();
    found["entities"] = census.entities;
    found["relations"] = census.relations;
    found["relations_across_sentences"] = census.crossing;
    found["sentences_also_in"] = Findings::object();
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      found["sentences_also_in"][splits[earlier].first] = count_shared(sentences, splits[earlier].second);
    }
    found["unseen_in_training"] = Findings::array();
    for (const auto kind : {&LabelCensus::entities, &LabelCensus::relations}) {
      for (const auto& [label, count] : census.*kind) {
        if (!(training.*kind).contains(label)) found["unseen_in_training"].push_back(label);
      }
    }
    const Ceilings ceilings = score_ceilings(sentences, training);
    if (ceilings.pipeline) found["best_f1"]["scenario1"] = *ceilings.pipeline;
    found["best_f1"]["scenario2"] = ceilings.entities;
    if (ceilings.relations) found["best_f1"]["scenario3"] = *ceilings.relations;
  }
  return all;
}

void print_survey(const Findings& splits) {
  const auto row = [&](const std::string& title, const std::function<std::string(const Findings&)>& cell) {
    std::string line = std::format("{:<38}", title);
    for (const Findings& split : splits) line += std::format("{:>10}", cell(split));
    std::cout << line << '\n';
  };
  const auto count_row = [&](const std::string& title, const char* key) {
    row(title, [&](const Findings& split) { return split[key].dump(); });
  };
  std::cout << std::string(38, ' ');
  for (const auto& [name, split] : splits.items()) std::cout << std::format("{:>10}", name);
  std::cout << '\n';
  count_row("Sentences", "sentences");
  for (const auto& [title, kind] : {std::pair{"Entities", "entities"}, {"Relations", "relations"}}) {
    std::set<std::string> labels;
    row(title, [&](const Findings& split) {
      int sum = 0;
      for (const auto& [label, count] : split[kind].items()) {
        labels.insert(label);
        sum += count.get<int>();
      }
      return std::to_string(sum);
    });
    for (const std::string& label : labels) {
      row("  " + label, [&](const Findings& split) { return std::to_string(split[kind].value(label, 0)); });
    }
  }
  count_row("Relations across sentences (missed)", "relations_across_sentences");
  for (const auto& [other, count] : splits.back()["sentences_also_in"].items()) {
    row("Sentences also in " + other, [&](const Findings& split) {
      return split["sentences_also_in"].contains(other) ? split["sentences_also_in"][other].dump() : "-";
    });
  }
  std::cout << "Best F1 within reach\n";
  for (const auto& [title, key] : {std::pair{"  iob (scenario 2)", "scenario2"},
                                   {"  pair-markers (scenario 3)", "scenario3"},
                                   {"  both (scenario 1)", "scenario1"}}) {
    if (!splits.front()["best_f1"].contains(key)) continue;
    row(title,
        [&](const Findings& split) { return std::format("{:.3f}", split["best_f1"][key].get<double>()); });
  }
  for (const auto& [name, split] : splits.items()) {
    std::string labels;
    for (const Findings& label : split["unseen_in_training"]) labels += ' ' + label.get<std::string>();
    if (!labels.empty()) std::cout << "Labels in " << name << " unseen in training:" << labels << '\n';
  }
}

void run_data_check(const po::variables_map& values) {
  const std::string path = values["path"].as<std::string>();
  DataConfig config =
      path.ends_with(".toml") ? load_experiment(path).config.data : DataConfig{.corpus = path};
  config.sentences = sentences_option(values, config.sentences);
  Problems problems;
  std::string note;
  const Findings splits = survey_splits(read_for_check(config, problems, note));
  if (values["json"].as<bool>()) {
    const Findings all{{"problems", problems.messages}, {"splits", splits}};
    std::cout << all.dump(-1, ' ', false, Findings::error_handler_t::replace) << '\n';
  } else {
    for (const std::string& message : problems.messages) std::cout << message << '\n';
    std::cout << (problems.messages.empty() ? "No problems found.\n\n" : "\n");
    print_survey(splits);
  }
  if (!note.empty()) std::cerr << "Too small to train on: " << note << '\n';
  if (const std::size_t count = problems.messages.size(); count > 0) {
    throw InputError(std::format("{} problem{} in {}", count, count == 1 ? "" : "s", config.corpus));
  }
}

const Registration data_check_command({
    .name = "data check",
    .usage = "PATH|CONFIG.toml [--sentences lines|running] [--json]",
    .summary = "List a corpus's problems, labels and splits, and the best scores within reach",
    .example = "kdlab data check my-corpus --sentences running",
    .declare =
        [](Options& options) {
          options.positional("path");
          declare_sentences(options);
          options.json();
        },
    .run = run_data_check,
});

}  // namespace
}  // namespace kdlab

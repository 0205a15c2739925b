#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "datasets/corpus.h"
#include "datasets/official_layout.h"
#include "datasets/windows.h"
#include "metrics/reach.h"
#include "tools/cli/data_options.h"

namespace kdlab {
namespace {

using Findings = nlohmann::ordered_json;
using NamedSplits = std::vector<std::pair<std::string, Documents>>;  // training first

/// The corpus's splits, or all its documents as one if it cannot be split.
NamedSplits read_for_check(const DataConfig& config, Problems& problems) {
  const std::filesystem::path path = corpus_path(config);
  Splits splits;
  SentenceRules rules;
  problems.attempt([&] { splits = read_splits(path, config, rules, problems); });
  for (const char* split : {"develop", "testing"}) {
    for (const Task task : all_tasks) {
      if (has_official_layout(path)) problems.attempt([&] { read_scenario(path / "eval" / split, task); });
    }
  }
  const bool has_entities =
      std::ranges::any_of(splits.training, [](const Document& d) { return !d.entities.empty(); });
  if (problems.messages.empty() || has_entities) check_splits(splits, config, problems);
  NamedSplits named;
  named.emplace_back(splits.develop.empty() && splits.testing.empty() ? "all" : "training",
                     std::move(splits.training));
  if (!splits.develop.empty()) named.emplace_back("develop", std::move(splits.develop));
  if (!splits.testing.empty()) named.emplace_back("testing", std::move(splits.testing));
  return named;
}

Findings survey_splits(const NamedSplits& splits, const Labels& symmetric, int window) {
  const LabelCensus training = count_labels(splits[0].second);
  const AnnotationSchema schema =
      schema_of(split_windows(ceiling_sample(splits[0].second), window), WordSplit::punctuation, symmetric);
  Findings all;
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const auto& [name, documents] = splits[i];
    const LabelCensus census = count_labels(documents);
    Findings& found = all[name];
    found["documents"] = documents.size();
    found["sentences"] =
        std::transform_reduce(documents.begin(), documents.end(), 0, std::plus(), sentence_count);
    found["entities"] = census.entities;
    found["relations"] = census.relations;
    found["relations_across_sentences"] = census.relations_across;
    found["relations_beyond_window"] = count_beyond_window(documents, window);
    found["entities_cut"] = census.cut_entities;
    found["sentences_also_in"] = Findings::object();
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      found["sentences_also_in"][splits[earlier].first] = count_shared(documents, {&splits[earlier].second});
    }
    found["unseen_in_training"] = Findings::array();
    for (const auto kind : {&LabelCensus::entities, &LabelCensus::relations}) {
      for (const auto& [label, count] : census.*kind) {
        if (!(training.*kind).contains(label)) found["unseen_in_training"].push_back(label);
      }
    }
    for (const Score& ceiling : score_ceilings(documents, training, symmetric))
      found["best_f1"][std::string(ceiling.metric->name)] = ceiling.f1();
    for (const Score& ceiling : joint_ceilings(documents, training, schema, window, symmetric))
      found["best_f1_joint"][std::string(ceiling.metric->name)] = ceiling.f1();
  }
  return all;
}

void print_survey(const Findings& splits) {
  const auto row = [&](const std::string& title, const std::function<std::string(const Findings&)>& cell) {
    std::string line = std::format("{:<40}", title);
    for (const Findings& split : splits) line += std::format("{:>10}", cell(split));
    std::cout << line << '\n';
  };
  const auto count_row = [&](const std::string& title, const char* key) {
    row(title, [&](const Findings& split) { return split[key].dump(); });
  };
  std::cout << std::string(40, ' ');
  for (const auto& [name, split] : splits.items()) std::cout << std::format("{:>10}", name);
  std::cout << '\n';
  count_row("Documents", "documents");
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
  count_row("Entities cut by a sentence end (missed)", "entities_cut");
  count_row("Relations across sentences", "relations_across_sentences");
  count_row("  beyond the joint model's window", "relations_beyond_window");
  for (const auto& [other, count] : splits.back()["sentences_also_in"].items()) {
    row("Sentences also in " + other, [&](const Findings& split) {
      return split["sentences_also_in"].contains(other) ? split["sentences_also_in"][other].dump() : "-";
    });
  }
  const bool sampled =
      std::ranges::any_of(splits, [](const Findings& s) { return s["sentences"] > ceiling_sentences; });
  for (const auto& [model, best] :
       {std::pair{"the joint model", "best_f1_joint"}, {"iob and pair-markers", "best_f1"}}) {
    std::cout << "Best F1 within reach of " << model
              << (sampled ? std::format(", on some {} sentences of a split\n", ceiling_sentences) : "\n");
    for (const Protocol protocol : {Protocol::standard, Protocol::challenge}) {
      for (const Metric& metric : all_metrics()) {
        const std::string key(metric.name);
        if (metric.protocol != protocol || !splits.front()[best].contains(key)) continue;
        row(std::format("  {}", metric.title),
            [&](const Findings& split) { return std::format("{:.3f}", split[best][key].get<double>()); });
      }
    }
  }
  for (const auto& [name, split] : splits.items()) {
    std::string labels;
    for (const Findings& label : split["unseen_in_training"]) labels += ' ' + label.get<std::string>();
    if (!labels.empty()) std::cout << "Labels in " << name << " unseen in training:" << labels << '\n';
  }
}

void run_data_check(const po::variables_map& values) {
  const DataConfig config = data_option(values);
  Problems problems;
  const NamedSplits documents = read_for_check(config, problems);
  const auto& path = values["path"].as<std::string>();
  const int window = (path.ends_with(".toml") ? load_experiment(path).config : Config()).joint.window;
  const Findings splits =
      documents[0].second.empty() ? Findings::object() : survey_splits(documents, config.symmetric, window);
  if (values["json"].as<bool>()) {
    const Findings all{{"problems", problems.messages},
                       {"splits", splits},
                       {"notes", problems.notes},
                       {"counts", problems.counts},
                       {"skipped", problems.skipped}};
    std::cout << all.dump(-1, ' ', false, Findings::error_handler_t::replace) << '\n';
  } else {
    for (const std::string& message : problems.messages) std::cout << message << '\n';
    if (problems.messages.empty()) std::cout << "No problems found.\n";
    if (!splits.empty()) {
      std::cout << '\n';
      for (const std::string& remark : problems.remarks()) std::cout << remark << '\n';
      std::cout << '\n';
      print_survey(splits);
    }
  }
  if (const std::size_t count = problems.messages.size(); count > 0) {
    throw InputError(std::format("{} problem{} in {}{}{}", count, count == 1 ? "" : "s", config.corpus,
                                 problems.advice.empty() ? "" : "\n", problems.advice));
  }
}

const Registration data_check_command({
    .name = "data check",
    .usage = "PATH|CONFIG.toml [OPTION]...",
    .summary = "List a corpus's problems, labels and splits, and the best scores within reach",
    .example = "kdlab data check my-corpus --sentences running",
    .declare =
        [](Options& options) {
          declare_data(options);
          options.json();
        },
    .run = run_data_check,
});

}  // namespace
}  // namespace kdlab

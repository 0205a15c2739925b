#include "tools/commands/score.h"

#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "datasets/corpus.h"
#include "datasets/formats/conll.h"
#include "datasets/tags.h"
#include "metrics/conll_f1.h"
#include "metrics/other_system.h"
#include "tools/cli/print_scores.h"
#include "tools/cli/read_options.h"
#include "tools/cli/text_options.h"

namespace kdlab::score_command {

std::string with_point(std::string number) {
  return number.find_first_of(".e") == number.npos ? number + ".0" : std::move(number);
}

void add_scores(nlohmann::ordered_json& json, const Tally& tally) {
  json["recall"] = tally.recall();
  json["precision"] = tally.precision();
  json["f1"] = tally.f1();
}

void print_tally(const Tally& tally) {
  std::cout << std::string(20, '-') << "\nrecall: " << with_point(std::format("{:.4}", tally.recall()))
            << "\nprecision: " << with_point(std::format("{:.4}", tally.precision()))
            << "\nf1: " << with_point(std::format("{:.4}", tally.f1())) << '\n';
}

namespace {

void score_conll(const std::string& file, bool strict, bool as_json) {
  Problems problems;
  const std::vector<TagPair> sentences = parse_conll_predictions(read_text(file), file, problems);
  problems.throw_if_any();
  if (sentences.empty()) throw InputError(file + " has no tags");
  std::map<std::string, Tally> by_label;
  Tally total;
  for (const TagPair& tags : sentences) {
    for (const auto& [label, counts] : strict
                                           ? match_tags(strict_iob2(tags.gold), strict_iob2(tags.predicted))
                                           : match_tags(tags.gold, tags.predicted)) {
      by_label[label] += counts;
      total += counts;
    }
  }
  if (as_json) {
    const auto describe = [](const Tally& counts) {
      nlohmann::ordered_json json{{"correct", std::lround(counts.credit)},
                                  {"predicted", std::lround(counts.predicted)},
                                  {"gold", std::lround(counts.gold)}};
      add_scores(json, counts);
      return json;
    };
    nlohmann::ordered_json json = describe(total);
    json["labels"] = nlohmann::ordered_json::object();
    for (const auto& [label, counts] : by_label) json["labels"][label] = describe(counts);
    std::cout << json.dump() << '\n';
    return;
  }
  std::cout << std::format("correct: {:.0f}\npredicted: {:.0f}\ngold: {:.0f}\n", total.credit,
                           total.predicted, total.gold);
  print_tally(total);
}

void score_predicted(const po::variables_map& values) {
  const ReadOptions reading = reading_options(values);
  Documents gold = read_documents(values["gold"].as<std::string>(), reading);
  const Documents predicted = read_documents(values["predicted"].as<std::string>(), reading);
  const bool with_relations = has_relations(gold) || has_relations(predicted);
  print_scores(
      answers_of(predicted, whole_corpus_sets(std::move(gold), with_relations, symmetric_option(values))),
      values["json"].as<bool>());
}

void run_score(const po::variables_map& values) {
  const std::size_t others = values.count("predicted") + values.count("submit") + values.count("conll");
  if (others != 1 || values.contains("gold") == values.contains("conll"))
    throw InputError("give --gold with either --predicted or --submit, or give --conll FILE");
  if (!values.contains("predicted") && !values["symmetric"].defaulted())
    throw InputError("--symmetric goes with --predicted");
  const bool strict = values["strict-iob2"].as<bool>();
  if (strict && !values.contains("conll")) throw InputError("--strict-iob2 goes with --conll");
  if (values.contains("conll"))
    return score_conll(values["conll"].as<std::string>(), strict, values["json"].as<bool>());
  values.contains("submit") ? score_submission(values) : score_predicted(values);
}

void declare_score(Options& options) {
  const auto numbers = [] {
    return po::value<std::vector<int>>()->multitoken()->default_value({1, 2, 3}, "1 2 3")->value_name("N...");
  };
  auto add = options.named.add_options();
  add("gold", po::value<std::string>()->value_name("PATH"),
      "a corpus in any format; with --submit, the folder that holds the gold scenario folders");
  add("predicted", po::value<std::string>()->value_name("PATH"),
      "a system's annotations of the same texts, in any format");
  declare_symmetric(options);
  declare_reading(options);
  add("submit", po::value<std::string>()->value_name("DIR"), "the folder that holds run1, run2...");
  add("scenarios", numbers(), "the submitted scenarios to score");
  add("runs", numbers(), "the submitted runs to score");
  add("verbose", po::bool_switch(), "list every mistake of a submission");
  add("prefix", po::value<std::string>()->default_value("", "")->value_name("P"), "starts each summary line");
  add("conll", po::value<std::string>()->value_name("FILE"),
      "a token per line, with the gold and the predicted tag in the last two columns");
  add("strict-iob2", po::bool_switch(), "with --conll, an I- tag that follows no B- opens no entity");
  options.json();
}

const Registration registration({
    .name = "score",
    .usage = "--gold PATH --predicted PATH | --gold DIR --submit DIR | --conll FILE [OPTION]...",
    .summary = "Score any system's output, a submission to the challenge, or a file of tags",
    .example = "kdlab score --gold corpus/test --predicted annotated --symmetric COMPARE",
    .declare = declare_score,
    .run = run_score,
});

}  // namespace
}  // namespace kdlab::score_command

#include <malloc.h>

#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "datasets/formats/conll.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "metrics/challenge.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

/// A score as the organisers' Python prints it, where 1 is "1.0".
std::string with_point(std::string number) {
  return number.find_first_of(".e") == number.npos ? number + ".0" : std::move(number);
}

template <class AnyCounts>
void add_scores(nlohmann::ordered_json& json, const AnyCounts& counts) {
  json["recall"] = counts.recall();
  json["precision"] = counts.precision();
  json["f1"] = counts.f1();
}

template <class AnyCounts>
void print_scores(const AnyCounts& counts) {
  std::cout << std::string(20, '-') << "\nrecall: " << with_point(std::format("{:.4}", counts.recall()))
            << "\nprecision: " << with_point(std::format("{:.4}", counts.precision()))
            << "\nf1: " << with_point(std::format("{:.4}", counts.f1())) << '\n';
}

void score_conll(const std::string& file, bool as_json) {
  Problems problems;
  const std::vector<TagPair> sentences = parse_conll_predictions(read_text(file), file, problems);
  problems.throw_if_any();
  if (sentences.empty()) throw InputError(file + " has no tags");
  MatchCountsByLabel by_label;
  for (const TagPair& tags : sentences) {
    for (const auto& [label, counts] : match_tags_by_label(tags.gold, tags.predicted))
      by_label[label] += counts;
  }
  const MatchCounts total = sum_labels(by_label);
  if (as_json) {
    const auto describe = [](const MatchCounts& counts) {
      nlohmann::ordered_json json{
          {"correct", counts.correct}, {"predicted", counts.predicted}, {"gold", counts.gold}};
      add_scores(json, counts);
      return json;
    };
    nlohmann::ordered_json json = describe(total);
    json["labels"] = nlohmann::ordered_json::object();
    for (const auto& [label, counts] : by_label) json["labels"][label] = describe(counts);
    std::cout << json.dump() << '\n';
    return;
  }
  std::cout << std::format("correct: {}\npredicted: {}\ngold: {}\n", total.correct, total.predicted,
                           total.gold);
  print_scores(total);
}

std::vector<std::pair<std::string, int>> named_counts(const ScenarioScore& score, bool relations) {
  const Counts &a = score.entities, &b = score.relations;
  if (relations) return {{"correct_B", b.correct}, {"spurious_B", b.spurious}, {"missing_B", b.missing}};
  return {{"correct_A", a.correct},
          {"incorrect_A", a.incorrect},
          {"partial_A", a.partial},
          {"spurious_A", a.spurious},
          {"missing_A", a.missing}};
}

std::string describe_item(const Sentence& sentence, int index, bool relation) {
  if (relation) {
    const Relation& r = sentence.relations[index];
    return std::format("Relation(from='{}', to='{}', label='{}')",
                       text_of(sentence.entities[r.head], sentence),
                       text_of(sentence.entities[r.tail], sentence), r.label);
  }
  const Entity& entity = sentence.entities[index];
  return std::format("Keyphrase(text='{}', label='{}', id={})", text_of(entity, sentence), entity.label,
                     entity.id);
}

void print_mistakes(const Scenario& scenario, const Sentences& submitted, bool relations) {
  std::map<Outcome, std::string> lists{{Outcome::spurious, ""}, {Outcome::missing, ""}};
  if (!relations) lists.insert({{Outcome::incorrect, ""}, {Outcome::partial, ""}});
  for (std::size_t i = 0; i < submitted.size(); ++i) {
    if (!is_scored(scenario, scenario.gold[i])) continue;
    const SentenceMatches matches = match_sentence(scenario.gold[i], submitted[i]);
    for (const Match& match : relations ? matches.relations : matches.entities) {
      if (match.outcome == Outcome::correct) continue;
      std::string& list = lists[match.outcome];
      if (match.predicted >= 0) list += describe_item(submitted[i], match.predicted, relations);
      if (match.predicted >= 0 && match.gold >= 0) list += " --> ";
      if (match.gold >= 0) list += describe_item(scenario.gold[i], match.gold, relations);
      list += '\n';
    }
  }
  for (const auto& [outcome, list] : lists) {
    std::string title = outcome_name(outcome) + std::string(relations ? "_B" : "_A");
    for (char& c : title) c = static_cast<char>(std::toupper(c));
    std::cout << std::format("\n{0:=<19}{1:^14}{0:=<19}\n\n{2}", "", title, list);
  }
}

/// Scores and prints one run's answer to one scenario.
Counts score_run(const Scenario& scenario, const std::filesystem::path& folder, int run,
                 const po::variables_map& values) {
  const Sentences submitted = read_submitted(folder, scenario);
  const ScenarioScore score = score_scenario(scenario, submitted);
  const bool as_json = values["json"].as<bool>();
  nlohmann::ordered_json json{{"run", run}, {"scenario", scenario.number}};
  if (!as_json) std::cout << std::format("Scoring scenario {} on run {}:\n\n", scenario.number, run);
  for (const bool relations : {false, true}) {
    if (scenario.number == (relations ? 2 : 3)) continue;
    for (const auto& [name, count] : named_counts(score, relations)) {
      json[name] = count;
      if (!as_json) std::cout << name << ": " << count << '\n';
    }
    if (values["verbose"].as<bool>() && !as_json) print_mistakes(scenario, submitted, relations);
  }
  if (as_json) {
    add_scores(json, score.total());
    add_scores(json["strict"], score.total().strict());
    std::cout << json.dump();
  } else {
    print_scores(score.total());
  }
  std::cout << '\n';
  return score.total();
}

struct BestRun {
  int run;
  Counts counts;
};

/// The organisers' closing lines, which go to standard error as theirs do.
void print_best_runs(const std::map<int, BestRun>& best, const std::string& prefix) {
  std::string lines;
  for (const int number : {1, 2, 3}) {
    const auto found = best.find(number);
    const auto add = [&](const char* name, const std::string& value) {
      lines += std::format("{}scenario{}_{}:{}\n", prefix, number, name, found == best.end() ? "0" : value);
    };
    const auto [run, counts] = found == best.end() ? BestRun{} : found->second;
    add("f1", with_point(std::format("{}", counts.f1())));
    add("precision", with_point(std::format("{}", counts.precision())));
    add("recall", with_point(std::format("{}", counts.recall())));
    add("best", std::format("run{}", run));
  }
  std::cout << '\n';
  std::cerr << lines;
}

void score_submission(const po::variables_map& values) {
  // Fresh pages are a large part of this short job, so each file reuses the memory of the one before.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  const std::filesystem::path gold = values["gold"].as<std::string>(),
                              submit = values["submit"].as<std::string>();
  const bool as_json = values["json"].as<bool>();
  std::ostream& notes = as_json ? std::cerr : std::cout;
  std::map<int, Scenario> scenarios;  // each read once, whatever the number of runs
  std::map<int, BestRun> best;
  for (const int run : values["runs"].as<std::vector<int>>()) {
    const std::filesystem::path folder = submit / std::format("run{}", run);
    if (!std::filesystem::exists(folder)) {
      notes << std::format("Run {} not found!\n", run);
      continue;
    }
    for (const int number : values["scenarios"].as<std::vector<int>>()) {
      if (values["scenarios"].defaulted() && !std::filesystem::exists(folder / scenario_folder(number))) {
        notes << std::format("Scenario {} not found in run {}!\n", number, run);
        continue;
      }
      if (!scenarios.contains(number)) scenarios[number] = read_scenario(gold, number);
      const Counts counts = score_run(scenarios[number], folder, run, values);
      if (!best.contains(number) || counts.f1() > best[number].counts.f1()) best[number] = {run, counts};
    }
  }
  if (best.empty()) {
    throw InputError(std::format("{} has nothing to score: expected files such as run1/{}/output.ann in it",
                                 submit.string(), scenario_folder(1)));
  }
  if (!as_json) print_best_runs(best, values["prefix"].as<std::string>());
}

const Registration score_command({
    .name = "score",
    .usage = "--gold DIR --submit DIR [OPTION]... | --conll FILE [--json]",
    .summary = "Score a submission by the challenge's rules, or tags by CoNLL-2005 F1",
    .example = "kdlab score --gold corpus/eval/testing --submit submission/testing --runs 1",
    .declare =
        [](Options& options) {
          const auto numbers = [] {
            return po::value<std::vector<int>>()
                ->multitoken()
                ->default_value({1, 2, 3}, "1 2 3")
                ->value_name("N...");
          };
          auto add = options.named.add_options();
          add("gold", po::value<std::string>()->value_name("DIR"),
              "the folder that holds the gold scenario folders");
          add("submit", po::value<std::string>()->value_name("DIR"), "the folder that holds run1, run2...");
          add("scenarios", numbers(), "the scenarios to score");
          add("runs", numbers(), "the runs to score");
          add("verbose", po::bool_switch(), "list every mistake");
          add("prefix", po::value<std::string>()->default_value("", "")->value_name("P"),
              "starts each summary line");
          add("conll", po::value<std::string>()->value_name("FILE"),
              "a token per line, with the gold and the predicted tag in the last two columns");
          options.json();
        },
    .run =
        [](const po::variables_map& values) {
          const std::size_t folders = values.count("gold") + values.count("submit");
          if (folders != (values.contains("conll") ? 0 : 2)) {
            throw InputError("give either both --gold DIR and --submit DIR, or --conll FILE");
          }
          if (folders == 0) return score_conll(values["conll"].as<std::string>(), values["json"].as<bool>());
          score_submission(values);
        },
});

}  // namespace
}  // namespace kdlab

// `kdlab score --gold --submit`, with the flags and the printed lines of the organisers' script.

#include <malloc.h>

#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "datasets/official_layout.h"
#include "metrics/score.h"
#include "tools/commands/score.h"

namespace kdlab::score_command {
namespace {

std::vector<std::pair<std::string, int>> named_counts(const CountRows& rows, bool relations) {
  Counts a, b;
  for (const CountRow& row : rows) (row.relation ? b : a) += row.counts;
  if (relations) return {{"correct_B", b.correct}, {"spurious_B", b.spurious}, {"missing_B", b.missing}};
  return {{"correct_A", a.correct},
          {"incorrect_A", a.incorrect},
          {"partial_A", a.partial},
          {"spurious_A", a.spurious},
          {"missing_A", a.missing}};
}

std::string describe_item(const Document& sentence, int index, bool relation) {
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

void print_mistakes(const Metric& metric, const Predictions& answer, bool relations) {
  const Documents &gold = answer.set.gold, &submitted = answer.predicted;
  std::map<Outcome, std::string> lists{{Outcome::spurious, ""}, {Outcome::missing, ""}};
  if (!relations) lists.insert({{Outcome::incorrect, ""}, {Outcome::partial, ""}});
  for (std::size_t i = 0; i < submitted.size(); ++i) {
    const Matches matches = metric.match(gold[i], submitted[i], {});
    for (const Match& match : relations ? matches.relations : matches.entities) {
      if (match.outcome == Outcome::correct) continue;
      std::string& list = lists[match.outcome];
      if (match.predicted >= 0) list += describe_item(submitted[i], match.predicted, relations);
      if (match.predicted >= 0 && match.gold >= 0) list += " --> ";
      if (match.gold >= 0) list += describe_item(gold[i], match.gold, relations);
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
Tally score_run(const EvaluationSet& set, const std::filesystem::path& folder, int run,
                const po::variables_map& values) {
  const Metric& metric = main_metric(Protocol::challenge, set.task);
  const Predictions answer = predictions_for(set, read_submitted(folder, set));
  const CountRows rows = count_rows(metric, answer);
  const Counts total = total_of(rows);
  const bool as_json = values["json"].as<bool>();
  nlohmann::ordered_json json{{"run", run}, {"scenario", metric.scenario}};
  if (!as_json) std::cout << std::format("Scoring scenario {} on run {}:\n\n", metric.scenario, run);
  for (const bool relations : {false, true}) {
    if (!(relations ? metric.counts_relations : metric.counts_entities)) continue;
    for (const auto& [name, count] : named_counts(rows, relations)) {
      json[name] = count;
      if (!as_json) std::cout << name << ": " << count << '\n';
    }
    if (values["verbose"].as<bool>() && !as_json) print_mistakes(metric, answer, relations);
  }
  if (as_json) {
    add_scores(json, total.tally());
    add_scores(json["strict"], total.strict_tally());
    std::cout << json.dump();
  } else {
    print_tally(total.tally());
  }
  std::cout << '\n';
  return total.tally();
}

struct BestRun {
  int run;
  Tally counts;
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

}  // namespace

void score_submission(const po::variables_map& values) {
  // Fresh pages are a large part of this short job, so each file reuses the memory of the one before.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  const std::filesystem::path gold = values["gold"].as<std::string>(),
                              submit = values["submit"].as<std::string>();
  const bool as_json = values["json"].as<bool>();
  std::ostream& notes = as_json ? std::cerr : std::cout;
  std::map<int, EvaluationSet> scenarios;  // each read once, whatever the number of runs
  std::map<int, BestRun> best;
  for (const int run : values["runs"].as<std::vector<int>>()) {
    const std::filesystem::path folder = submit / std::format("run{}", run);
    if (!std::filesystem::exists(folder)) {
      notes << std::format("Run {} not found!\n", run);
      continue;
    }
    for (const int number : values["scenarios"].as<std::vector<int>>()) {
      if (values["scenarios"].defaulted() &&
          !std::filesystem::exists(folder / scenario_folder(scenario_task(number)))) {
        notes << std::format("Scenario {} not found in run {}!\n", number, run);
        continue;
      }
      if (!scenarios.contains(number)) scenarios[number] = read_scenario(gold, scenario_task(number));
      const Tally counts = score_run(scenarios[number], folder, run, values);
      if (!best.contains(number) || counts.f1() > best[number].counts.f1()) best[number] = {run, counts};
    }
  }
  if (best.empty()) {
    throw InputError(std::format("{} has nothing to score: expected files such as run1/{}/output.ann in it",
                                 submit.string(), scenario_folder(Task::end_to_end)));
  }
  if (!as_json) print_best_runs(best, values["prefix"].as<std::string>());
}

}  // namespace kdlab::score_command

#include "reports/comparison.h"

#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "datasets/io/input_error.h"
#include "reports/json.h"
#include "reports/layout.h"
#include "reports/subjects.h"

namespace kdlab {
namespace {

/// The challenge's rule for a submission of several runs.
System best_submitted(const std::string& argument, const std::vector<System>& runs,
                      std::vector<std::string>& notes) {
  if (runs.size() == 1) return runs.front();
  System best{.name = argument, .official_layout = runs.front().official_layout};
  for (const System& run : runs) {
    for (const auto& [split, answers] : run.splits) {
      for (const auto& [metric, seeds] : answers) {
        std::vector<Answer>& kept = best.splits[split][metric];
        if (kept.empty() || seeds.front().score.f1() > kept.front().score.f1()) kept = seeds;
      }
    }
  }
  std::string chosen;
  for (const auto& [split, answers] : best.splits) {
    for (const auto& [metric, seeds] : answers)
      chosen +=
          std::format("{} {} in {} {}", chosen.empty() ? ":" : ",", seeds.front().run, split, metric->name);
  }
  notes.push_back(std::format("Of {}, each metric's best run counts{}.", argument, chosen));
  return best;
}

System one_experiment(const Database& database, const std::string& argument, const std::vector<Run>& runs,
                      std::vector<std::string>& notes) {
  const std::vector<System> systems = systems_of(database, runs);
  if (systems.size() > 1) {
    std::string choices;
    for (const System& system : systems | std::views::take(20)) {
      choices += std::format("\n  {}  {}", system.runs.front().group, on_one_line(system.name));
    }
    throw InputError(std::format("'{}' stands for {} experiments; name one by its group:{}", argument,
                                 systems.size(), choices));
  }
  for (const Run& run : runs) {
    if (!run.scores.empty()) continue;
    const std::string fact =
        std::format("{} has no scores: its status is {}", run.id, status_name(run.status));
    if (systems.front().splits.empty()) throw InputError("run " + fact);
    notes.push_back("Run " + fact + '.');
  }
  return systems.front();
}

SplitComparison compare_split(const std::string& split, Protocol protocol, const Answers& a, const Answers& b,
                              const Resampling& resampling) {
  SplitComparison comparison{split, protocol};
  GoldHashes hashes;
  for (const auto& [metric, seeds] : a) {
    if (metric->protocol != protocol || !b.contains(metric)) continue;
    const std::vector<Answer>& others = b.at(metric);
    const std::string& hash = hashes[metric] = seeds.front().score.gold_hash;
    if (others.front().score.gold_hash != hash) {
      throw InputError(std::format(
          "cannot compare results that were scored on different data, or with different symmetric "
          "labels: for {} on {}, their gold has the hashes {:.8} and {:.8}",
          metric->name, split, hash, others.front().score.gold_hash));
    }
    const Documents gold = seeds.front().predictions().set.gold;
    const std::vector<int> units = resampling_units(gold);
    comparison.units = units_name(gold);
    comparison.metrics.push_back(
        {metric,
         {result_of(seeds), result_of(others)},
         paired_difference(tallies_of(seeds, units), tallies_of(others, units), resampling)});
  }
  comparison.signature = signature_of(protocol, split, hashes, resampling);
  return comparison;
}

Grid comparison_grid(const Comparison& comparison, const SplitComparison& split) {
  Grid grid{std::format("F1 on {}: A is {}, B is {}", split.split, comparison.names[0], comparison.names[1]),
            {{"", "", true}, {"A"}, {"B"}, {"B - A"}, {"95% interval"}, {"p"}},
            {{}},
            {},
            split.signature};
  for (const auto& [metric, sides, paired] : split.metrics) {
    grid.blocks.back().push_back({{std::string(metric->title)},
                                  estimate_cell(sides[0].f1),
                                  estimate_cell(sides[1].f1),
                                  {std::format("{:+.3f}", paired.difference)},
                                  {interval_text(paired.interval)},
                                  {paired.p_value < 0.001 ? "<0.001" : decimals(paired.p_value)}});
  }
  grid.notes.push_back(std::format(
      "The interval is a paired bootstrap over {}; p is from a two-sided paired randomisation test.",
      split.units));
  const auto& [a, b] = split.metrics.front().sides;
  if (a.seeds.size() > 1 || b.seeds.size() > 1) {
    grid.notes.push_back(
        std::format("Means and standard deviations over seeds: n={} for A, n={} for B. The interval "
                    "and p hold for these seeds.",
                    a.seeds.size(), b.seeds.size()));
  }
  return grid;
}

}  // namespace

Comparison compare_systems(const Database& database, const std::array<std::string, 2>& arguments,
                           const std::string& corpus, const Resampling& resampling) {
  const std::vector<Subjects> subjects =
      find_subjects(database, {arguments.begin(), arguments.end()}, corpus);
  Comparison comparison;
  std::array<System, 2> systems;
  for (std::size_t i = 0; i < 2; ++i) {
    systems[i] = subjects[i].runs.empty()
                     ? best_submitted(arguments[i], subjects[i].submitted, comparison.notes)
                     : one_experiment(database, arguments[i], subjects[i].runs, comparison.notes);
    comparison.names[i] = systems[i].name;
  }
  const auto& [a, b] = systems;
  if (a.name == b.name) comparison.names = arguments;
  for (const auto& [split, answers] : a.splits | std::views::reverse) {
    if (!b.splits.contains(split)) continue;
    for (const Protocol protocol : protocols_from(leading_protocol(a.official_layout))) {
      SplitComparison compared = compare_split(split, protocol, answers, b.splits.at(split), resampling);
      if (!compared.metrics.empty()) comparison.splits.push_back(std::move(compared));
    }
  }
  const std::string left_out = trained_on_develop_note({a, b});
  if (!left_out.empty()) comparison.notes.push_back(left_out);
  if (comparison.splits.empty()) {
    throw InputError(std::format("'{}' and '{}' have no split and metric in common{}", arguments[0],
                                 arguments[1], left_out.empty() ? "" : ". " + left_out));
  }
  if (!a.runs.empty() && !b.runs.empty()) {
    comparison.settings = differing_settings(database, {a.runs.front().id, b.runs.front().id});
    std::vector<std::string> seeds(2);
    for (std::size_t i = 0; i < 2; ++i) {
      for (const Run& run : systems[i].runs)
        seeds[i] += (seeds[i].empty() ? "" : " ") + std::to_string(run.seed);
    }
    if (seeds[0] != seeds[1]) comparison.settings["seed"] = seeds;
    if (comparison.settings.empty()) comparison.notes.emplace_back("No config keys differ.");
  }
  return comparison;
}

std::vector<Grid> all_grids(const Comparison& comparison) {
  std::vector<Grid> grids;
  grids.reserve(comparison.splits.size() + 1);
  for (const SplitComparison& split : comparison.splits) grids.push_back(comparison_grid(comparison, split));
  std::ranges::copy(comparison.notes, std::back_inserter(grids.back().notes));
  if (comparison.settings.empty()) return grids;
  Grid& grid = grids.emplace_back(
      Grid{"Config keys that differ", {{"Key", "", true}, {"A", "", true}, {"B", "", true}}, {{}}});
  for (const auto& [key, values] : comparison.settings)
    grid.blocks.back().push_back({{key}, {values[0]}, {values[1]}});
  return grids;
}

std::string to_json(const Comparison& comparison) {
  nlohmann::ordered_json out = {
      {"version", report_json_version}, {"a", comparison.names[0]}, {"b", comparison.names[1]}};
  for (const SplitComparison& split : comparison.splits) {
    auto& entry = out["splits"][split.split];
    entry.emplace("signature", split.signature);  // the leading protocol's
    for (const auto& [metric, sides, paired] : split.metrics) {
      entry[std::string(metric->name)] = {{"a", sides[0].f1.mean},
                                          {"b", sides[1].f1.mean},
                                          {"difference", paired.difference},
                                          {"interval", {paired.interval.low, paired.interval.high}},
                                          {"p", paired.p_value}};
    }
  }
  out["settings"] = comparison.settings;
  out["notes"] = comparison.notes;
  return json_line(out);
}

}  // namespace kdlab

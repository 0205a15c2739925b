#include "reports/score_table.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <tuple>

#include "reports/published.h"

namespace kdlab {
namespace {

template <class Measure>
Estimate estimate_over(const std::vector<Answer>& seeds, Measure measure) {
  const auto count = static_cast<double>(seeds.size());
  double sum = 0;
  for (const Answer& answer : seeds) sum += std::invoke(measure, answer.score.counts);
  const double mean = sum / count;
  if (seeds.size() < 2) return {mean};
  double squares = 0;
  for (const Answer& answer : seeds) squares += std::pow(std::invoke(measure, answer.score.counts) - mean, 2);
  return {mean, std::sqrt(squares / (count - 1))};
}

bool fits_table(const ScoreTable& table, const Answers& answers) {
  return std::ranges::all_of(answers, [&](const auto& entry) {
    const auto known = table.gold_hashes.find(entry.first);
    return known == table.gold_hashes.end() || known->second == entry.second.front().score.gold_hash;
  });
}

void add_published(ScoreTable& table) {
  const auto& hashes = table.split == "testing" ? official_testing_hashes : official_develop_hashes;
  table.official = std::ranges::all_of(
      table.gold_hashes, [&](const auto& entry) { return hashes.at(entry.first - 1) == entry.second; });
  if (!table.official || table.split != "testing") return;
  for (const PublishedSystem& system : published_systems) {
    ScoreRow& row = table.rows.emplace_back(ScoreRow{std::string(system.name), Origin::published});
    for (const auto& [number, hash] : table.gold_hashes) {
      const PublishedScore& score = system.scenarios.at(number - 1);
      row.scenarios[number] = {{score.precision}, {score.recall}, {score.f1}};
    }
  }
}

/// The results of the rows that fit within `most_runs` on each split.
std::vector<ScenarioResult*> leading_results(std::vector<ScoreTable>& tables, std::size_t most_runs) {
  std::vector<ScenarioResult*> results;
  std::map<std::string, std::size_t> taken;
  for (ScoreTable& table : tables) {
    for (ScoreRow& row : table.rows) {
      if (row.seeds().empty() || row.seeds().size() > most_runs - taken[table.split]) continue;
      taken[table.split] += row.seeds().size();
      for (auto& [number, result] : row.scenarios) results.push_back(&result);
    }
  }
  return results;
}

}  // namespace

const char* origin_name(Origin origin) {
  return origin == Origin::run ? "run" : origin == Origin::submission ? "submission" : "published";
}

ScenarioResult result_of(const std::vector<Answer>& seeds) {
  return {estimate_over(seeds, &Counts::precision), estimate_over(seeds, &Counts::recall),
          estimate_over(seeds, &Counts::f1),
          estimate_over(seeds, [](const Counts& counts) { return counts.strict().f1(); }), seeds};
}

std::vector<ScoreTable> score_tables(const std::vector<System>& systems) {
  std::vector<ScoreTable> tables;
  // A submission may answer only some scenarios, so a table is found through any one of them.
  std::map<std::tuple<std::string, int, std::string>, std::size_t> places;
  for (const System& system : systems) {
    for (const auto& [split, answers] : system.splits) {
      std::size_t place = tables.size();
      for (const auto& [number, seeds] : answers) {
        const auto known = places.find({split, number, seeds.front().score.gold_hash});
        if (known != places.end() && fits_table(tables[known->second], answers)) place = known->second;
      }
      if (place == tables.size()) tables.push_back({split});
      ScoreTable& table = tables[place];
      if (table.corpus.empty() && !system.runs.empty()) table.corpus = system.runs.front().corpus;
      ScoreRow row{system.name, system.runs.empty() ? Origin::submission : Origin::run};
      for (const auto& [number, seeds] : answers) {
        table.gold_hashes[number] = seeds.front().score.gold_hash;
        places.try_emplace({split, number, seeds.front().score.gold_hash}, place);
        row.scenarios[number] = result_of(seeds);
      }
      table.rows.push_back(std::move(row));
    }
  }
  std::ranges::for_each(tables, add_published);
  std::ranges::stable_partition(tables, [](const ScoreTable& table) { return table.split == "testing"; });
  return tables;
}

void add_intervals(std::vector<ScoreTable>& tables, const Resampling& resampling, std::size_t most_runs) {
  std::map<std::string, std::vector<ScenarioResult*>> by_gold;
  for (ScenarioResult* result : leading_results(tables, most_runs)) {
    by_gold[result->seeds.front().score.gold_hash].push_back(result);
  }
  for (const auto& [hash, results] : by_gold) {
    const std::size_t sentences = results.front()->seeds.front().sentences().gold.size();
    std::vector<SeedTallies> tallies;
    tallies.reserve(results.size());
    for (const ScenarioResult* result : results) tallies.push_back(tallies_of(result->seeds, sentences));
    const std::vector<ScoreIntervals> intervals = bootstrap_intervals(tallies, resampling);
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i]->precision.interval = intervals[i].precision;
      results[i]->recall.interval = intervals[i].recall;
      results[i]->f1.interval = intervals[i].f1;
    }
  }
}

void add_breakdowns(std::vector<ScoreTable>& tables, std::size_t most_runs) {
  for (ScenarioResult* result : leading_results(tables, most_runs)) {
    Breakdown& breakdown = result->breakdown.emplace();
    for (const Answer& answer : result->seeds) {
      ScoredSentences sentences = answer.sentences();
      add_to_breakdown(breakdown, answer.score.scenario, sentences);
      if (&answer == result->seeds.data()) result->first_seed = std::move(sentences);
    }
    // A corpus that knows no languages or sources has only the nameless one.
    std::erase_if(breakdown.tallies, [](const auto& by) { return by.second.size() == by.second.count(""); });
  }
}

std::string signature_of(const std::string& split, const std::map<int, std::string>& gold_hashes,
                         const Resampling& resampling) {
  std::string data;
  for (const auto& [number, hash] : gold_hashes) data += (data.empty() ? "" : "+") + hash.substr(0, 8);
  return std::format("scorer:ehealthkd-2021 split:{} data:{} resamples:{} seed:{} kdlab:{}", split, data,
                     resampling.resamples, resampling.seed, KDLAB_VERSION);
}

}  // namespace kdlab

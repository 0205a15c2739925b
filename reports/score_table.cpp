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
  for (const Answer& answer : seeds) sum += measure(answer.score);
  const double mean = sum / count;
  if (seeds.size() < 2) return {mean};
  double squares = 0;
  for (const Answer& answer : seeds) squares += std::pow(measure(answer.score) - mean, 2);
  return {mean, std::sqrt(squares / (count - 1))};
}

bool fits_table(const ScoreTable& table, const Answers& answers) {
  return std::ranges::all_of(answers, [&](const auto& entry) {
    const auto known = table.gold_hashes.find(entry.first);
    return known == table.gold_hashes.end() || known->second == entry.second.front().score.gold_hash;
  });
}

void add_published(ScoreTable& table) {
  const std::vector<const Metric*> metrics = metrics_in(table.gold_hashes, Protocol::challenge);
  table.official = std::ranges::all_of(metrics, [&](const Metric* metric) {
    return is_official_gold(table.split, *metric, table.gold_hashes[metric]);
  });
  if (!table.official || table.split != "testing") return;
  for (const PublishedSystem& system : published_systems) {
    ScoreRow& row = table.rows.emplace_back(ScoreRow{std::string(system.name), Origin::published});
    for (const Metric* metric : metrics) {
      const PublishedScore& score = system.score(*metric);
      row.results[metric] = {{score.precision}, {score.recall}, {score.f1}};
    }
  }
}

/// Calls `use` for each result of the rows that fit within `most_runs` on each split.
void for_leading_results(std::vector<ScoreTable>& tables, std::size_t most_runs,
                         const std::function<void(ScoreTable&, MetricResult&)>& use) {
  std::map<std::string, std::size_t> taken;
  for (ScoreTable& table : tables) {
    for (ScoreRow& row : table.rows) {
      if (row.seeds().empty() || row.seeds().size() > most_runs - taken[table.split]) continue;
      taken[table.split] += row.seeds().size();
      for (auto& [metric, result] : row.results) use(table, result);
    }
  }
}

}  // namespace

const char* origin_name(Origin origin) {
  return origin == Origin::run ? "run" : origin == Origin::submission ? "submission" : "published";
}

std::vector<const Metric*> metrics_in(const GoldHashes& gold_hashes, Protocol protocol) {
  std::vector<const Metric*> metrics;
  for (const auto& [metric, hash] : gold_hashes) {
    if (metric->protocol == protocol) metrics.push_back(metric);
  }
  return metrics;
}

std::array<Protocol, 2> protocols_from(Protocol leading) {
  return {leading, leading == Protocol::standard ? Protocol::challenge : Protocol::standard};
}

std::vector<Protocol> detailed_protocols(const ScoreTable& table) {
  if (table.leading == Protocol::standard) return {Protocol::standard};
  return {table.leading, Protocol::standard};
}

MetricResult result_of(const std::vector<Answer>& seeds) {
  MetricResult result{
      .precision = estimate_over(seeds, [](const Score& s) { return s.counts.tally().precision(); }),
      .recall = estimate_over(seeds, [](const Score& s) { return s.counts.tally().recall(); }),
      .f1 = estimate_over(seeds, [](const Score& s) { return s.f1(); }),
      .macro_f1 = estimate_over(seeds, [](const Score& s) { return s.macro_f1; }),
      .seeds = seeds};
  if (seeds.front().score.metric->protocol == Protocol::challenge)
    result.strict_f1 = estimate_over(seeds, [](const Score& s) { return s.counts.strict_tally().f1(); });
  return result;
}

std::vector<ScoreTable> score_tables(const std::vector<System>& systems) {
  std::vector<ScoreTable> tables;
  // A submission may answer only some tasks, so a table is found through any one of them.
  std::map<std::tuple<std::string, const Metric*, std::string>, std::size_t> positions;
  for (const System& system : systems) {
    for (const auto& [split, answers] : system.splits) {
      std::size_t position = tables.size();
      for (const auto& [metric, seeds] : answers) {
        const auto known = positions.find({split, metric, seeds.front().score.gold_hash});
        if (known != positions.end() && fits_table(tables[known->second], answers)) position = known->second;
      }
      if (position == tables.size())
        tables.push_back({.split = split, .leading = leading_protocol(system.official_layout)});
      ScoreTable& table = tables[position];
      if (table.corpus.empty() && !system.runs.empty()) table.corpus = system.runs.front().corpus;
      if (split == "testing" && !system.runs.empty())
        table.shared_sentences = std::max(table.shared_sentences, system.runs.front().shared_sentences);
      ScoreRow row{system.name, system.runs.empty() ? Origin::submission : Origin::run};
      for (const auto& [metric, seeds] : answers) {
        table.gold_hashes[metric] = seeds.front().score.gold_hash;
        positions.try_emplace({split, metric, seeds.front().score.gold_hash}, position);
        row.results[metric] = result_of(seeds);
      }
      table.rows.push_back(std::move(row));
    }
  }
  std::ranges::for_each(tables, add_published);
  std::ranges::stable_partition(tables, [](const ScoreTable& table) { return table.split == "testing"; });
  return tables;
}

void add_intervals(std::vector<ScoreTable>& tables, const Resampling& resampling, std::size_t most_runs) {
  std::map<std::string, std::vector<MetricResult*>> by_gold;
  for_leading_results(tables, most_runs, [&](ScoreTable& table, MetricResult& result) {
    if (table.units.empty()) table.units = units_name(result.seeds.front().predictions().set.gold);
    by_gold[result.seeds.front().score.gold_hash].push_back(&result);
  });
  for (const auto& [hash, results] : by_gold) {
    const std::vector<int> units = resampling_units(results.front()->seeds.front().predictions().set.gold);
    std::vector<SeedTallies> tallies;
    tallies.reserve(results.size());
    for (const MetricResult* result : results) tallies.push_back(tallies_of(result->seeds, units));
    const std::vector<ScoreIntervals> intervals = bootstrap_intervals(tallies, resampling);
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i]->precision.interval = intervals[i].precision;
      results[i]->recall.interval = intervals[i].recall;
      results[i]->f1.interval = intervals[i].f1;
    }
  }
}

void add_breakdowns(std::vector<ScoreTable>& tables, std::size_t most_runs) {
  for_leading_results(tables, most_runs,
                      [](ScoreTable&, MetricResult& result) { result.breakdown = break_down(result.seeds); });
}

std::string signature_of(Protocol protocol, const std::string& split, const GoldHashes& gold_hashes,
                         const Resampling& resampling) {
  std::string data;
  for (const Metric* metric : metrics_in(gold_hashes, protocol))
    data += (data.empty() ? "" : "+") + gold_hashes.at(metric).substr(0, 8);
  return std::format("scorer:{} split:{} data:{} resamples:{} seed:{} kdlab:{}",
                     protocol == Protocol::challenge ? "ehealthkd-2021" : protocol_name(protocol), split,
                     data, resampling.resamples, resampling.seed, KDLAB_VERSION);
}

}  // namespace kdlab

#include "metrics/score.h"

#include <format>
#include <numeric>

#include "datasets/io/files.h"

namespace kdlab {

Predictions predictions_for(const EvaluationSet& set, Documents predicted) {
  if (predicted.size() != set.gold.size()) throw std::invalid_argument("one document per gold one is needed");
  Predictions scored{{set.split, set.task, {}, set.official_layout, set.symmetric}};
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (!is_scored(set, set.gold[i])) continue;
    scored.set.gold.push_back(set.gold[i]);
    scored.predicted.push_back(std::move(predicted[i]));
  }
  return scored;
}

Labels symmetric_labels(const Predictions& predictions) {
  Labels labels = predictions.set.symmetric;
  labels.emplace(same_as);
  return labels;
}

CountRows count_rows(const Metric& metric, const Predictions& predictions) {
  return score_documents(metric, predictions.set.gold, predictions.predicted, symmetric_labels(predictions));
}

std::string comparable_hash(const Metric& metric, const std::string& documents_hash,
                            const Labels& symmetric) {
  if (metric.protocol != Protocol::standard || !metric.counts_relations) return documents_hash;
  std::string labels;
  for (const std::string& label : symmetric) labels += label == same_as ? "" : '\n' + label;
  return labels.empty() ? documents_hash : sha256(documents_hash + labels);
}

std::vector<CountedScore> score_predictions(const Predictions& predictions) {
  const EvaluationSet& set = predictions.set;
  const std::string hash = hash_documents(set.gold);
  std::vector<CountedScore> scores;
  for (const Metric& metric : all_metrics()) {
    if (metric.task != set.task) continue;
    CountRows rows = count_rows(metric, predictions);
    scores.push_back(
        {{set.split, &metric, comparable_hash(metric, hash, set.symmetric), total_of(rows), macro_f1(rows)},
         std::move(rows)});
  }
  return scores;
}

std::string json_member(const Score& score) {
  const Tally tally = score.counts.tally();
  return std::format(R"("{}":{{"precision":{},"recall":{},"f1":{},"macro_f1":{}}})", score.metric->name,
                     tally.precision(), tally.recall(), tally.f1(), score.macro_f1);
}

std::vector<int> resampling_units(const Documents& gold) {
  std::vector<int> units;
  for (int i = 0; const Document& document : gold) units.resize(units.size() + sentence_count(document), i++);
  if (gold.size() == 1) std::iota(units.begin(), units.end(), 0);
  return units;
}

std::vector<Tally> unit_tallies(const CountRows& rows, const std::vector<int>& units) {
  std::vector<Tally> tallies(units.empty() ? 0 : units.back() + 1);
  for (const CountRow& row : rows) tallies[units.at(row.sentence)] += row.counts.tally();
  return tallies;
}

}  // namespace kdlab

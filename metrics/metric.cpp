#include "metrics/metric.h"

#include <algorithm>
#include <array>
#include <format>
#include <tuple>

#include "datasets/io/input_error.h"
#include "metrics/challenge.h"
#include "metrics/exact.h"

namespace kdlab {
namespace {

/// The one list of metrics. Their names are stored, so they stay.
constexpr auto metric_table = std::to_array<Metric>({
    {"scenario1", "Scenario 1 (both)", "Scenario 1", Protocol::challenge, Task::end_to_end, true, true,
     match_by_challenge, 1},
    {"scenario2", "Scenario 2 (entities)", "Scenario 2", Protocol::challenge, Task::entities, true, false,
     match_by_challenge, 2},
    {"scenario3", "Scenario 3 (relations), gold entities", "3, gold", Protocol::challenge, Task::relations,
     false, true, match_by_challenge, 3},
    {"entities", "Entities", "Entities", Protocol::standard, Task::entities, true, false, match_exactly},
    {"relations", "Relations", "Relations", Protocol::standard, Task::end_to_end, false, true, match_exactly},
    {"relations_boundaries", "Relations (boundaries)", "Boundaries", Protocol::standard, Task::end_to_end,
     false, true, match_boundaries},
    {"relations_given", "Relations (gold entities)", "Rel., gold", Protocol::standard, Task::relations, false,
     true, match_exactly},
});

int& count_of(Counts& counts, Outcome outcome) {
  return *std::array{&counts.correct, &counts.incorrect, &counts.partial, &counts.spurious,
                     &counts.missing}[static_cast<int>(outcome)];
}

/// Counts the matches of one document by sentence and label.
class DocumentCounter {
 public:
  DocumentCounter(const Document& gold, const Document& predicted) : gold_(gold), predicted_(predicted) {}

  void add(bool relations, const Matches& own, const Matches& exact) {
    for (const Match& match : relations ? own.relations : own.entities) {
      ++count_of(
          match.gold >= 0 ? at(gold_, relations, match.gold) : at(predicted_, relations, match.predicted),
          match.outcome);
      if (match.outcome == Outcome::incorrect) ++at(predicted_, relations, match.predicted).mislabelled;
    }
    for (const Match& match : relations ? exact.relations : exact.entities) {
      if (match.outcome == Outcome::correct) ++at(gold_, relations, match.gold).exact;
    }
  }

  void append_rows(int first_sentence, CountRows& rows) const {
    for (const auto& [key, counts] : counts_) {
      const auto& [sentence, relation, label] = key;
      rows.push_back({first_sentence + sentence, relation, std::string(label), counts});
    }
  }

 private:
  Counts& at(const Document& document, bool relation, int index) {
    const int entity = relation ? document.relations[index].head : index;
    const int sentence = entity == Relation::elsewhere ? 0 : sentence_of(document.entities[entity], document);
    return counts_[{sentence, relation,
                    relation ? document.relations[index].label : document.entities[index].label}];
  }

  const Document& gold_;
  const Document& predicted_;
  std::map<std::tuple<int, bool, std::string_view>, Counts> counts_;
};

/// The exact matches among what the challenge's rules count.
Matches strict_matches(const Document& gold, const Document& predicted) {
  Matches matches = match_exactly(gold, predicted, {});
  std::erase_if(matches.relations, [&](const Match& match) {
    return match.predicted >= 0 && predicted.relations[match.predicted].tentative;
  });
  return matches;
}

}  // namespace

const char* outcome_name(Outcome outcome) {
  return std::array{"correct", "incorrect", "partial", "spurious", "missing"}[static_cast<int>(outcome)];
}

const char* protocol_name(Protocol protocol) {
  return protocol == Protocol::challenge ? "challenge" : "standard";
}

Protocol leading_protocol(bool official_layout) {
  return official_layout ? Protocol::challenge : Protocol::standard;
}

std::span<const Metric> all_metrics() { return metric_table; }

const Metric* find_metric(std::string_view name) {
  const auto found = std::ranges::find(metric_table, name, &Metric::name);
  return found == metric_table.end() ? nullptr : &*found;
}

const Metric& metric_named(std::string_view name) {
  if (const Metric* metric = find_metric(name)) return *metric;
  throw InputError(std::format("there is no metric {}", excerpt(name)));
}

const Metric& main_metric(Protocol protocol, Task task) {
  return *std::ranges::find_if(metric_table,
                               [&](const Metric& m) { return m.protocol == protocol && m.task == task; });
}

CountRows score_documents(const Metric& metric, const Documents& gold, const Documents& predicted,
                          const Labels& symmetric) {
  if (predicted.size() != gold.size()) throw std::invalid_argument("one document per gold one is needed");
  CountRows rows;
  for (int i = 0, first_sentence = 0; i < std::ssize(gold); first_sentence += sentence_count(gold[i++])) {
    const Matches own = metric.match(gold[i], predicted[i], symmetric);
    const Matches exact = metric.protocol == Protocol::standard ? own : strict_matches(gold[i], predicted[i]);
    DocumentCounter counter(gold[i], predicted[i]);
    if (metric.counts_entities) counter.add(false, own, exact);
    if (metric.counts_relations) counter.add(true, own, exact);
    counter.append_rows(first_sentence, rows);
  }
  return rows;
}

}  // namespace kdlab

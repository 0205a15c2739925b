#include "reports/page_data.h"

#include <format>
#include <nlohmann/json.hpp>

#include "reports/json.h"
#include "reports/layout.h"

namespace kdlab {
namespace {

using nlohmann::ordered_json;

/// `side` is Match::gold or Match::predicted.
ordered_json side_json(const Sentence& sentence, const SentenceMatches& matches, int Match::* side,
                       int scenario) {
  ordered_json entities(sentence.entities.size(), nullptr);
  for (const Match& match : matches.entities) {
    if (match.*side < 0) continue;
    const Entity& entity = sentence.entities[match.*side];
    ordered_json spans = ordered_json::array();
    for (const Span& span : entity.spans) spans.push_back({span.start, span.end});
    entities[match.*side] = {scenario == 3 ? "given" : outcome_name(match.outcome), entity.label,
                             std::move(spans)};
  }
  ordered_json relations = ordered_json::array();
  if (scenario != 2) {
    for (const Match& match : matches.relations) {
      if (match.*side < 0) continue;
      const Relation& relation = sentence.relations[match.*side];
      relations.push_back({outcome_name(match.outcome), relation.label, relation.head, relation.tail});
    }
    if (side == &Match::gold) {
      for (const std::string& label : sentence.crossing) relations.push_back({"missing", label, -1, -1});
    }
  }
  return ordered_json::array({std::move(entities), std::move(relations)});
}

ordered_json answer_json(const ScenarioResult& result, ordered_json& texts) {
  const auto& [gold, predicted] = result.first_seed;
  const Score& score = result.seeds.front().score;
  const bool texts_known = texts.contains(score.gold_hash);
  ordered_json& sentences = texts.emplace(score.gold_hash, ordered_json::array()).first.value();
  ordered_json sides = ordered_json::array();
  for (std::size_t i = 0; i < gold.size(); ++i) {
    const SentenceMatches matches = match_sentence(gold[i], predicted[i]);
    sides.push_back(
        ordered_json::array({side_json(gold[i], matches, &Match::gold, score.scenario),
                             side_json(predicted[i], matches, &Match::predicted, score.scenario)}));
    if (texts_known) continue;
    sentences.push_back({{"number", i + 1},
                         {"text", gold[i].text},
                         {"source", gold[i].source},
                         {"language", gold[i].language}});
  }
  return {{"name", scenario_name(score.scenario)}, {"texts", score.gold_hash}, {"sides", std::move(sides)}};
}

ordered_json labellers_json(const Database& database, const System& system) {
  ordered_json labellers = ordered_json::array();
  for (const Run& run : system.runs) {
    for (const LabellerRecord& record : database.labellers(run.id)) {
      if (record.curve.empty()) continue;
      ordered_json curve;
      for (const CurvePoint& point : record.curve) {
        curve.push_back({{"step", point.step}, {"loss", point.loss}, {"f1", point.f1}});
      }
      labellers.push_back({{"name", std::format("seed {}", run.seed)},
                           {"task", record.task},
                           {"chosen_step", record.chosen_step},
                           {"curve", std::move(curve)}});
    }
  }
  return labellers;
}

}  // namespace

std::string page_data(const Database& database, const Report& report) {
  ordered_json data = {{"texts", ordered_json::object()}};
  for (const char* list : {"sweeps", "curves", "answers"}) data[list] = ordered_json::array();
  for (const SweepTable& sweep : report.sweeps) data["sweeps"].push_back(sweep_json(sweep));
  for (const System& system : report.systems) {
    ordered_json labellers = labellers_json(database, system);
    if (!labellers.empty())
      data["curves"].push_back({{"name", system.name}, {"labellers", std::move(labellers)}});
  }
  for (const ScoreTable& table : report.tables) {
    for (const ScoreRow& row : table.rows) {
      if (!row.scenarios.begin()->second.breakdown) continue;
      ordered_json system = {
          {"name",
           row_name(table, row) + (row.seeds().size() > 1 ? ", run " + row.seeds().front().run : "")}};
      for (const auto& [number, result] : row.scenarios) {
        system["scenarios"].push_back(answer_json(result, data["texts"]));
      }
      data["answers"].push_back(std::move(system));
    }
  }
  std::string out;
  for (const char c : json_line(data)) {
    if (c == '<') {
      out += "\\u003c";  // so that no text can end the element or open a comment in it
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace kdlab

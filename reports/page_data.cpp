#include "reports/page_data.h"

#include <format>
#include <nlohmann/json.hpp>

#include "reports/json.h"
#include "reports/layout.h"

namespace kdlab {
namespace {

using nlohmann::ordered_json;

/// The document's sentences as one side. `side` is Match::gold or Match::predicted.
std::vector<ordered_json> sides_json(const Document& document, const Matches& matches, int Match::* side,
                                     const Metric& metric) {
  std::vector sides(sentence_count(document),
                    ordered_json::array({ordered_json::array(), ordered_json::array()}));
  std::vector<const char*> outcomes(document.entities.size(), "given");  // which stands for not counted
  for (const Match& match : matches.entities) {
    if (metric.counts_entities && match.*side >= 0) outcomes[match.*side] = outcome_name(match.outcome);
  }
  const std::vector<EntityPosition> positions = entity_positions(document);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Entity& entity = document.entities[i];
    const Span sentence = document.sentences.empty() ? Span{0, static_cast<int>(document.text.size())}
                                                     : document.sentences[positions[i].sentence].span;
    std::vector<Span> shown =
        contiguous_spans(entity.spans, std::u32string_view(document.text).substr(0, sentence.end));
    ordered_json spans = ordered_json::array();
    for (const Span& span : shown.empty() ? entity.spans : shown)
      spans.push_back({span.start - sentence.start, span.end - sentence.start});
    sides[positions[i].sentence][0].push_back({outcomes[i], entity.label, std::move(spans)});
  }
  for (const Match& match : matches.relations) {
    if (!metric.counts_relations || match.*side < 0) continue;
    const Relation& relation = document.relations[match.*side];
    const EntityPosition head =
        relation.head == Relation::elsewhere ? EntityPosition{0, -1} : positions[relation.head];
    const bool within = is_within_sentence(relation, document);
    ordered_json row{outcome_name(match.outcome), relation.label, head.index,
                     within ? positions[relation.tail].index : -1};
    // A tail in another sentence cannot be drawn, so its words go along.
    if (!within && relation.tail != Relation::elsewhere)
      row.push_back(text_of(document.entities[relation.tail], document));
    sides[head.sentence][1].push_back(std::move(row));
  }
  return sides;
}

ordered_json texts_json(const Documents& gold) {
  ordered_json texts = ordered_json::array();
  for (const Document& sentence : split_sentences(gold)) {
    // Version 1 stored no names. Where each sentence is a document, its name has its line already.
    const std::string line = std::format(":{}", sentence.line);
    const std::string name =
        sentence.name.substr(0, sentence.name.size() - (sentence.name.ends_with(line) ? line.size() : 0));
    texts.push_back({{"location", name.empty() ? std::format("Sentence {}", texts.size() + 1)
                                               : std::format("{}, line {}", name, sentence.line)},
                     {"text", encode_utf8(sentence.text)},
                     {"source", sentence.source},
                     {"language", sentence.language}});
  }
  return texts;
}

ordered_json answer_json(const Answer& answer, ordered_json& texts) {
  const Metric& metric = *answer.score.metric;
  const Predictions predictions = answer.predictions();
  const std::string& hash = answer.score.gold_hash;
  if (!texts.contains(hash)) texts[hash] = texts_json(predictions.set.gold);
  ordered_json sides = ordered_json::array();
  for (int i = 0; const Document& gold : predictions.set.gold) {
    const Document& predicted = predictions.predicted[i++];
    const Matches matches = metric.match(gold, predicted, symmetric_labels(predictions));
    auto gold_sides = sides_json(gold, matches, &Match::gold, metric);
    auto predicted_sides = sides_json(predicted, matches, &Match::predicted, metric);
    for (std::size_t s = 0; s < gold_sides.size(); ++s)
      sides.push_back(ordered_json::array({std::move(gold_sides[s]), std::move(predicted_sides.at(s))}));
  }
  return {{"name", metric.title}, {"texts", hash}, {"sides", std::move(sides)}};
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
      if (!row.results.begin()->second.breakdown) continue;
      ordered_json system = {
          {"name",
           row_name(table, row) + (row.seeds().size() > 1 ? ", run " + row.seeds().front().run : "")}};
      for (const Protocol protocol : detailed_protocols(table)) {
        for (const auto& [metric, result] : row.results) {
          if (metric->protocol == protocol)
            system["metrics"].push_back(answer_json(result.seeds.front(), data["texts"]));
        }
      }
      data["answers"].push_back(std::move(system));
    }
  }
  return script_safe(json_line(data));
}

std::string script_safe(const std::string& json) {
  std::string out;
  for (const char c : json) {
    if (c == '<') {
      out += "\\u003c";  // so that no text can end the element or open a comment in it
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace kdlab

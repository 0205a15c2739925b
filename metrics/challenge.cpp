#include "metrics/challenge.h"

#include <unicode/uchar.h>

#include <array>
#include <format>

#include "datasets/formats/brat.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

int& count_of(Counts& counts, Outcome outcome) {
  return *std::array{&counts.correct, &counts.incorrect, &counts.partial, &counts.spurious,
                     &counts.missing}[static_cast<int>(outcome)];
}

template <class Item>
std::map<std::string, Counts> count_by_label(const std::vector<Match>& matches, const std::vector<Item>& gold,
                                             const std::vector<Item>& predicted,
                                             const MatchCountsByLabel& exact) {
  std::map<std::string, Counts> counts;
  for (const Match& match : matches) {
    ++count_of(counts[(match.gold >= 0 ? gold[match.gold] : predicted[match.predicted]).label],
               match.outcome);
  }
  for (const auto& [label, one] : exact) {
    if (one.correct > 0) counts[label].exact = one.correct;
  }
  return counts;
}

std::u32string letters_and_digits(std::string_view text) {
  std::u32string kept;
  for (const char32_t c : decode_utf8(text)) {
    if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK))
      kept += static_cast<char32_t>(u_tolower(static_cast<UChar32>(c)));
  }
  return kept;
}

/// The index in the gold of each submitted sentence.
std::vector<std::size_t> align_with_gold(const std::vector<PlacedSentence>& submitted, const Sentences& gold,
                                         const std::filesystem::path& file) {
  std::vector<std::size_t> places;
  std::size_t next = 0;
  for (const PlacedSentence& placed : submitted) {
    const std::string& text = placed.sentence.text;
    if (next < gold.size() && gold[next].text != text) {
      const std::u32string letters = letters_and_digits(text);
      while (next < gold.size() && letters_and_digits(gold[next].text) != letters) ++next;
    }
    if (next == gold.size()) {
      throw InputError(std::format("{}:{}: this sentence is not in the gold, or not in its order: {}",
                                   file.string(), placed.line, excerpt(text)));
    }
    places.push_back(next++);
  }
  return places;
}

}  // namespace

double Counts::precision() const { return share_or_zero(correct + partial / 2.0, strict().predicted); }
double Counts::recall() const { return share_or_zero(correct + partial / 2.0, strict().gold); }
double Counts::f1() const { return f1_of(precision(), recall()); }

MatchCounts Counts::strict() const {
  const int matched = correct + partial + incorrect;
  return {.correct = exact, .predicted = matched + spurious, .gold = matched + missing};
}

Counts& Counts::operator+=(const Counts& other) {
  correct += other.correct;
  incorrect += other.incorrect;
  partial += other.partial;
  spurious += other.spurious;
  missing += other.missing;
  exact += other.exact;
  return *this;
}

Counts ScenarioScore::total() const { return Counts(entities) += relations; }

ScenarioScore score_scenario(const Scenario& scenario, const Sentences& predicted) {
  if (predicted.size() != scenario.gold.size())
    throw std::invalid_argument("one sentence per gold one is needed");
  ScenarioScore score;
  for (int i = 0; i < std::ssize(predicted); ++i) {
    const Sentence& gold = scenario.gold[i];
    if (!is_scored(scenario, gold)) continue;
    const Sentence answer = scenario.score_unannotated ? with_solid_spans(predicted[i]) : predicted[i];
    const SentenceMatches matches = match_sentence(gold, answer);
    const auto add = [&](bool relation, const std::map<std::string, Counts>& by_label) {
      for (const auto& [label, counts] : by_label) {
        score.rows.push_back({i, relation, label, counts});
        (relation ? score.relations : score.entities) += counts;
      }
    };
    if (scenario.number != 3) {
      add(false, count_by_label(matches.entities, gold.entities, answer.entities,
                                match_entities_by_label(gold, answer)));
    }
    if (scenario.number != 2) {
      auto counts = count_by_label(matches.relations, gold.relations, answer.relations,
                                   match_relations_by_label(gold, answer));
      for (const std::string& label : gold.crossing) ++counts[label].missing;
      add(true, counts);
    }
  }
  return score;
}

Sentences read_submitted(const std::filesystem::path& run_folder, const Scenario& scenario) {
  const std::filesystem::path file = run_folder / scenario_folder(scenario.number) / "output.txt";
  std::vector<std::size_t> places;
  std::vector<PlacedSentence> submitted =
      read_brat_leniently(file, [&](const std::vector<PlacedSentence>& bare) {
        places = align_with_gold(bare, scenario.gold, file);
        std::vector<bool> scored(places.size());
        for (std::size_t i = 0; i < places.size(); ++i)
          scored[i] = is_scored(scenario, scenario.gold[places[i]]);
        return scored;
      });
  Sentences aligned(scenario.gold.size());
  for (std::size_t i = 0; i < places.size(); ++i) aligned[places[i]] = std::move(submitted[i].sentence);
  for (std::size_t i = 0; i < aligned.size(); ++i) {
    if (aligned[i].text.empty()) aligned[i].text = scenario.gold[i].text;
  }
  return aligned;
}

}  // namespace kdlab

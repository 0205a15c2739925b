#include "metrics/challenge.h"

#include <unicode/uchar.h>

#include <array>
#include <format>

#include "datasets/brat.h"
#include "datasets/input_error.h"
#include "datasets/text.h"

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
    if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK)) kept += u_tolower(static_cast<UChar32>(c));
  }
  return kept;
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
    const Sentence &gold = scenario.gold[i], &answer = predicted[i];
    if (!is_scored(scenario, gold)) continue;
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
  std::vector<PlacedSentence> submitted = read_brat_leniently(file);
  auto next = submitted.begin();
  std::u32string next_letters;  // worked out only when the texts differ, and then once
  Sentences aligned;
  aligned.reserve(scenario.gold.size());
  for (const Sentence& gold : scenario.gold) {
    bool same = next != submitted.end() && next->sentence.text == gold.text;
    if (!same && next != submitted.end()) {
      if (next_letters.empty()) next_letters = letters_and_digits(next->sentence.text);
      same = next_letters == letters_and_digits(gold.text);
    }
    aligned.push_back(same ? std::move(next++->sentence) : Sentence{gold.text});
    if (same) next_letters.clear();
  }
  if (next != submitted.end()) {
    throw InputError(std::format("{}:{}: this sentence is not in the gold, or not in its order: {}",
                                 file.string(), next->line, excerpt(next->sentence.text)));
  }
  return aligned;
}

}  // namespace kdlab

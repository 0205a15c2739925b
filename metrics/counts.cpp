#include "metrics/counts.h"

namespace kdlab {

Tally& Tally::operator+=(const Tally& other) {
  credit += other.credit;
  predicted += other.predicted;
  gold += other.gold;
  return *this;
}

Tally Counts::tally() const {
  const double matched = correct + partial;
  return {correct + partial / 2.0, matched + mislabelled + spurious, matched + incorrect + missing};
}

Tally Counts::strict_tally() const { return {static_cast<double>(exact), tally().predicted, tally().gold}; }

Counts& Counts::operator+=(const Counts& other) {
  correct += other.correct;
  incorrect += other.incorrect;
  partial += other.partial;
  spurious += other.spurious;
  missing += other.missing;
  exact += other.exact;
  mislabelled += other.mislabelled;
  return *this;
}

Counts total_of(const CountRows& rows) {
  Counts total;
  for (const CountRow& row : rows) total += row.counts;
  return total;
}

double macro_f1(const CountRows& rows) {
  std::map<std::pair<bool, std::string_view>, Tally> by_label;
  for (const CountRow& row : rows) by_label[{row.relation, row.label}] += row.counts.tally();
  double sum = 0;
  for (const auto& [label, tally] : by_label) sum += tally.f1();
  return by_label.empty() ? 0 : sum / static_cast<double>(by_label.size());
}

}  // namespace kdlab

#include "framework/sweep/space.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace kdlab {
namespace {

/// The line along which positions are evenly spread.
struct Axis {
  explicit Axis(const SweepParameter& parameter) : log(parameter.log) {
    const double margin = parameter.integer ? 0.5 : 0;
    start = scaled(parameter.low - margin);
    length = scaled(parameter.high + margin) - start;
  }
  double scaled(double number) const { return log ? std::log(number) : number; }
  double position(double number) const { return (scaled(number) - start) / length; }
  double number(double position) const {
    return log ? std::exp(start + position * length) : start + position * length;
  }

  bool log;
  double start;
  double length;
};

double value_count(const SweepParameter& parameter) {
  if (!parameter.choices.empty()) return parameter.choices.size();
  return parameter.integer ? parameter.high - parameter.low + 1 : INFINITY;
}

}  // namespace

std::string value_at(const SweepParameter& parameter, double position) {
  const auto& choices = parameter.choices;
  if (!choices.empty()) return choices[std::min<size_t>(position * choices.size(), choices.size() - 1)];
  const Axis axis(parameter);
  const double exact = std::clamp(axis.number(position), parameter.low, parameter.high);
  if (parameter.integer) return std::to_string(std::llround(exact));
  for (int digits = 1;; ++digits) {  // 17 digits give `exact` itself
    const double rounded = std::strtod(std::format("{:.{}g}", exact, digits).c_str(), nullptr);
    if (rounded < parameter.low || rounded > parameter.high) continue;
    if (rounded == exact || std::abs(axis.position(rounded) - position) <= 1e-4)
      return std::format("{}", rounded);
  }
}

double position_of(const SweepParameter& parameter, const std::string& value) {
  const auto& choices = parameter.choices;
  if (!choices.empty()) return (std::ranges::find(choices, value) - choices.begin() + 0.5) / choices.size();
  return Axis(parameter).position(std::strtod(value.c_str(), nullptr));
}

std::vector<std::string> evenly_spaced(const SweepParameter& range, int count) {
  const Axis axis(range);
  const double first = axis.position(range.low);
  const double last = axis.position(range.high);
  std::vector<std::string> values;
  for (int i = 0; i < count; ++i) {
    const std::string value = value_at(range, std::lerp(first, last, i / (count - 1.0)));
    if (values.empty() || value != values.back()) values.push_back(value);
  }
  return values;
}

double space_size(const Space& space) {
  double size = 1;
  for (const SweepParameter& parameter : space) size *= value_count(parameter);
  return size;
}

Values grid_point(const Space& space, long number) {
  Values values(space.size());
  for (size_t i = space.size(); i-- > 0;) {
    const long count = value_count(space[i]);
    const long index = number % count;
    values[i] = space[i].choices.empty() ? std::to_string(std::lround(space[i].low) + index)
                                         : space[i].choices[index];
    number /= count;
  }
  return values;
}

std::vector<std::string> keys_of(const Space& space) {
  std::vector<std::string> keys(space.size());
  std::ranges::transform(space, keys.begin(), &SweepParameter::key);
  return keys;
}

std::vector<std::string> overrides_of(const Space& space, const Values& values) {
  std::vector<std::string> overrides(space.size());
  for (size_t i = 0; i < space.size(); ++i) overrides[i] = space[i].key + '=' + values[i];
  return overrides;
}

}  // namespace kdlab

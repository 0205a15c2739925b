#pragma once

#include <string>
#include <vector>

namespace kdlab {

/// One config key of a search space: a list of choices or else a range. Values are TOML text.
struct SweepParameter {
  std::string key;
  std::vector<std::string> choices;
  double low = 0;  // both ends belong to the range
  double high = 0;
  bool log = false;
  bool integer = false;
};

using Space = std::vector<SweepParameter>;

/// One value for each parameter of a space.
using Values = std::vector<std::string>;

/// The value at a position in [0, 1]. Choices and integers each take an interval of positions.
/// A real number keeps the digits needed to stay within 1/10,000 of the position.
std::string value_at(const SweepParameter& parameter, double position);

/// The inverse; for a choice or an integer, a position inside its interval.
double position_of(const SweepParameter& parameter, const std::string& value);

/// So many values from one end of a range to the other, but no integer twice.
std::vector<std::string> evenly_spaced(const SweepParameter& range, int count);

/// How many combinations there are; infinite if a range is of real numbers.
double space_size(const Space& space);

/// The combination with this number, below space_size(). The last parameter changes fastest.
Values grid_point(const Space& space, long number);

std::vector<std::string> keys_of(const Space& space);

/// KEY=VALUE for each parameter.
std::vector<std::string> overrides_of(const Space& space, const Values& values);

}  // namespace kdlab

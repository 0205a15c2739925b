#include "framework/store/run.h"

#include <algorithm>
#include <array>
#include <format>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

constexpr std::array status_names = {"running", "finished", "interrupted", "failed", "diverged", "pruned"};

}  // namespace

const char* status_name(Status status) { return status_names.at(static_cast<size_t>(status)); }

Status status_named(std::string_view name) {
  const auto found = std::ranges::find(status_names, name);
  if (found != status_names.end()) return static_cast<Status>(found - status_names.begin());
  std::string known;
  for (const char* status : status_names) known += std::format("{}{}", known.empty() ? "" : ", ", status);
  throw InputError(std::format("unknown status '{}'; a status is one of {}", name, known));
}

const Score* Run::score(std::string_view split, const Metric& metric) const {
  const auto found =
      std::ranges::find_if(scores, [&](const Score& s) { return s.split == split && s.metric == &metric; });
  return found == scores.end() ? nullptr : &*found;
}

}  // namespace kdlab

#include "framework/sweep/journal.h"

#include "framework/store/json_file.h"

namespace kdlab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JournalEntry, values, abandoned)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Journal, objective, keys, trials, seconds)

namespace {

constexpr const char* journal_file = "trials.json";

}  // namespace

std::filesystem::path sweep_folder(const std::filesystem::path& results, const std::string& sweep) {
  return results / "sweeps" / sweep;
}

std::optional<Journal> read_journal(const std::filesystem::path& folder) {
  if (!exists(folder / journal_file)) return std::nullopt;
  auto journal = read_json_file<Journal>(folder / journal_file);
  if (read_json_file<int>(folder / journal_file, "format") == 1)
    journal.objective = std::format("scenario{}", read_json_file<int>(folder / journal_file, "scenario"));
  return journal;
}

void write_journal(const std::filesystem::path& folder, const Journal& journal) {
  write_json_file(folder / journal_file, journal);
}

}  // namespace kdlab

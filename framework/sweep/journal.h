#pragma once

// <results>/sweeps/<id>/trials.json: the decisions of a sweep, which a restart must not make anew.
// All else about its trials is in their run folders.

#include <filesystem>
#include <optional>

#include "framework/sweep/space.h"

namespace kdlab {

struct JournalEntry {
  Values values;
  std::string abandoned;  // why the trial is not to go on; empty if it is
};

struct Journal {
  std::string objective = "scenario1";  // a metric's name
  std::vector<std::string> keys;        // of the values
  std::vector<JournalEntry> trials;     // trial N is at index N - 1
  double seconds = 0;                   // how long the sweep has been running, summed over restarts
};

std::filesystem::path sweep_folder(const std::filesystem::path& results, const std::string& sweep);

/// None if the sweep is new. Throws InputError if the file is damaged or from a newer kdlab.
std::optional<Journal> read_journal(const std::filesystem::path& folder);
void write_journal(const std::filesystem::path& folder, const Journal& journal);

}  // namespace kdlab

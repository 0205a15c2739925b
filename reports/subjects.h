#pragma once

#include "reports/system.h"

namespace kdlab {

/// What one command-line argument stands for: runs or a submission.
struct Subjects {
  std::vector<Run> runs;
  std::vector<System> submitted;  // a system per submitted run
};

/// An argument is whatever Database::find() takes, or else a submission: a folder that holds splits, one of
/// its splits, or one run of that. Submissions are scored on `corpus`; if that is empty, on the corpus of the
/// first run named; without one, on the official corpus. Throws InputError on an argument that is neither.
std::vector<Subjects> find_subjects(const Database& database, const std::vector<std::string>& arguments,
                                    const std::string& corpus);

}  // namespace kdlab

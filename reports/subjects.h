#pragma once

#include "reports/system.h"

namespace kdlab {

/// What one command-line argument stands for: runs, or the output of another system.
struct Subjects {
  std::vector<Run> runs;
  std::vector<System> submitted;  // a system per submitted run, or the one of an annotated corpus
};

/// An argument is whatever Database::find() takes; or else a submission: a folder that holds splits, one of
/// its splits, or one run of that; or else a file or folder in any format that kdlab reads, over the texts of
/// the testing or the develop split. These are scored on `corpus`; if that is empty, on the corpus of the
/// first run named; without one, on the official corpus. Throws InputError on an argument that is none of
/// these.
std::vector<Subjects> find_subjects(const Database& database, const std::vector<std::string>& arguments,
                                    const std::string& corpus);

}  // namespace kdlab

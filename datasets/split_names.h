#pragma once

// What the names of files and folders say about splits. A split is "training", "develop" or "testing", and
// the empty string is none.

#include <filesystem>
#include <string>

namespace kdlab {

/// The split of which this word, in any case, is a usual name. "eval" gives "evaluation", which may be either
/// develop or testing.
std::string split_named(std::string_view word);

/// The split that the outermost part of a relative path mentions, as "es_dev" and "esp.testb" do. A part that
/// mentions several says nothing.
std::string split_mentioned(const std::filesystem::path& name);

}  // namespace kdlab

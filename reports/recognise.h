#pragma once

#include <filesystem>

namespace kdlab {

/// Whether the file is a report or a comparison as kdlab writes them, in any format. A document that merely
/// has such a table pasted into it is not.
bool is_own_report(const std::filesystem::path& file);

}  // namespace kdlab

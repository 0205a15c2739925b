#pragma once

#include <filesystem>
#include <string>

#include "framework/download/http.h"

namespace kdlab {

/// Downloads to `file`, which appears only when it is whole and, unless `hash` is empty, has that hash (see
/// has_hash()). It goes on from where an earlier download of the file broke off.
/// Processes that name the same `lock` take turns, and the later ones find the work done.
void download_verified(const HttpRequest& request, const std::filesystem::path& file, const std::string& hash,
                       const std::filesystem::path& lock);

}  // namespace kdlab

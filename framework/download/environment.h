#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

namespace kdlab {

/// The value of the first of these environment variables that is set and not empty, else `fallback`.
std::string first_variable(std::initializer_list<const char*> names, const std::string& fallback = "");

/// The same for a path, in which a leading ~ stands for the home folder.
std::filesystem::path path_variable(std::initializer_list<const char*> names,
                                    const std::filesystem::path& fallback);

/// XDG_CACHE_HOME, else ~/.cache.
std::filesystem::path user_cache();

}  // namespace kdlab

#include "framework/download/environment.h"

#include <cstdlib>

namespace kdlab {

std::string first_variable(std::initializer_list<const char*> names, const std::string& fallback) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value && *value) return value;
  }
  return fallback;
}

std::filesystem::path path_variable(std::initializer_list<const char*> names,
                                    const std::filesystem::path& fallback) {
  std::string path = first_variable(names, fallback);
  if (path == "~" || path.starts_with("~/")) path.replace(0, 1, first_variable({"HOME"}, "."));
  return std::filesystem::absolute(path);
}

std::filesystem::path user_cache() { return path_variable({"XDG_CACHE_HOME"}, "~/.cache"); }

}  // namespace kdlab

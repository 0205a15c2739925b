#include "framework/download/verified.h"

#include <sys/file.h>

#include <algorithm>
#include <format>
#include <random>
#include <vector>

#include "datasets/io/file_hash.h"
#include "datasets/io/files.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

/// How the names of a file's unfinished downloads start. Each has a name of its own, since on some cluster
/// file systems a lock keeps nobody out.
std::string partial_prefix(const fs::path& file) { return file.string() + ".kdlab-"; }

std::vector<fs::path> partial_downloads(const fs::path& file) {
  std::vector<fs::path> found;
  for (const fs::path& path : fs::directory_iterator(file.parent_path())) {
    if (path.string().starts_with(partial_prefix(file))) found.push_back(path);
  }
  return found;
}

/// Starts `partial` as a copy of the longest earlier one: its owner may be alive and still writing to it.
bool adopt_earlier_download(const fs::path& file, const fs::path& partial) {
  const std::vector<fs::path> earlier = partial_downloads(file);
  std::error_code gone;
  const auto longest =
      std::ranges::max_element(earlier, {}, [&](auto& path) { return fs::file_size(path, gone); });
  return longest != earlier.end() && fs::copy_file(*longest, partial, gone);
}

bool is_sound(const fs::path& file, const std::string& hash) {
  return hash.empty() ? fs::exists(file) : has_hash(file, hash);
}

void download_into_place(const HttpRequest& request, const fs::path& file, const std::string& hash) {
  const fs::path partial = std::format("{}{:08x}.incomplete", partial_prefix(file), std::random_device()());
  const bool adopted = adopt_earlier_download(file, partial);
  http_get(request, partial);
  bool sound = is_sound(partial, hash);
  if (!sound && adopted && fs::remove(partial)) {  // the damage may lie in the earlier part
    http_get(request, partial);
    sound = is_sound(partial, hash);
  }
  if (sound) fs::rename(partial, file);
  for (const fs::path& path : partial_downloads(file)) fs::remove(path);
  if (!sound)
    throw std::runtime_error(std::format("{} arrived damaged: its hash is not {}", request.url, hash));
}

}  // namespace

void download_verified(const HttpRequest& request, const fs::path& file, const std::string& hash,
                       const fs::path& lock) {
  fs::create_directories(lock.parent_path());
  fs::create_directories(file.parent_path());
  const OpenFile turn(std::fopen(lock.c_str(), "wbe"));
  if (!turn) throw std::system_error(errno, std::generic_category(), "cannot write " + lock.string());
  flock(fileno(turn.get()), LOCK_EX);
  if (is_sound(file, hash)) return;
  try {
    download_into_place(request, file, hash);
  } catch (const std::runtime_error&) {
    // Where the lock does not hold, another process may have finished first and removed this one's file.
    if (!is_sound(file, hash)) throw;
  }
}

}  // namespace kdlab

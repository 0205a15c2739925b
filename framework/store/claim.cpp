#include "framework/store/claim.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <utility>

namespace kdlab {
namespace {

using namespace std::chrono_literals;

constexpr auto heartbeat_interval = 5s;
constexpr std::time_t heartbeat_life_seconds = 60;

struct LockFile {
  int descriptor;
  ~LockFile() {
    if (descriptor >= 0) close(descriptor);
  }
};

bool beats_on_another_machine(int file) {
  std::array<char, 256> holder{};
  struct stat status{};
  return pread(file, holder.data(), holder.size() - 1, 0) > 0 && holder.data() != host_name() &&
         fstat(file, &status) == 0 && std::abs(std::time(nullptr) - status.st_mtime) < heartbeat_life_seconds;
}

/// Not so if its last holder removed the folder.
bool is_still_at(int file, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

/// The locked file, or -1 if somebody holds it.
int try_claim(const std::filesystem::path& path) {
  const auto failure = [&] {
    return std::system_error(errno, std::generic_category(), "cannot lock " + path.string());
  };
  std::filesystem::create_directories(path.parent_path());
  LockFile file{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
  // A lock on the open file, unlike one of the process, also keeps out other threads and survives a probe.
  struct flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (file.descriptor < 0) throw failure();
  if (fcntl(file.descriptor, F_OFD_SETLK, &lock) != 0) {
    if (errno == EAGAIN || errno == EACCES || errno == EINTR) return -1;
    throw failure();
  }
  if (!is_still_at(file.descriptor, path) || beats_on_another_machine(file.descriptor)) return -1;
  const std::string host = host_name();
  const bool named = ftruncate(file.descriptor, 0) == 0 &&
                     write(file.descriptor, host.data(), host.size()) >= 0 && fdatasync(file.descriptor) == 0;
  // On a full disk the lock alone must do, or nothing could be claimed in order to be deleted.
  if (!named && errno != ENOSPC && errno != EDQUOT) throw failure();
  return std::exchange(file.descriptor, -1);
}

}  // namespace

Claim::Claim(const std::filesystem::path& folder, const std::function<void()>& while_waiting) {
  while ((file_ = try_claim(folder / file_name)) < 0) {
    if (while_waiting) while_waiting();
    std::this_thread::sleep_for(100ms);
  }
  heartbeat_ = std::jthread([file = file_](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, heartbeat_interval, [&] { return stop.stop_requested(); })) {
      futimens(file, nullptr);
    }
  });
}

Claim::~Claim() {
  heartbeat_ = {};
  // Should this fail, other machines merely wait until the heartbeat is old.
  [[maybe_unused]] const int failed = ftruncate(file_, 0);
  close(file_);
}

bool is_claimed(const std::filesystem::path& folder) {
  const LockFile file{open((folder / Claim::file_name).c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0) return false;
  struct flock lock{.l_type = F_RDLCK, .l_whence = SEEK_SET};
  return (fcntl(file.descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) ||
         beats_on_another_machine(file.descriptor);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace kdlab

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <thread>

namespace kdlab {

/// The exclusive right to a folder, among threads, processes and machines, held until destruction.
///
/// It is a lock on the file `Claim::file_name` in the folder, which must not be removed meanwhile. The system
/// frees it however the process ends. Since some network file systems keep locks to one machine, the holder
/// also names its machine in the file and touches it as a heartbeat, which other machines respect.
class Claim {
 public:
  static constexpr const char* file_name = "claim.lock";

  /// Creates the folder and waits until nobody holds it, calling `while_waiting`, which may throw, ten times
  /// a second.
  explicit Claim(const std::filesystem::path& folder, const std::function<void()>& while_waiting = {});
  ~Claim();
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

 private:
  int file_ = -1;
  std::jthread heartbeat_;
};

/// Whether anybody, this process included, holds the folder. Writes nothing.
bool is_claimed(const std::filesystem::path& folder);

/// This machine's host name.
std::string host_name();

}  // namespace kdlab

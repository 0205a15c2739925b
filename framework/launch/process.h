#pragma once

// Child processes, and the signals that ask this one to end.

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kdlab {

/// A running program. It is killed when this object or this process ends.
class Process {
 public:
  struct Setup {
    std::vector<std::string> arguments;              // the first is looked up in PATH
    std::map<std::string, std::string> environment;  // added to ours
    int out = 2;  // the descriptors that receive its standard output and error
    int err = 2;
    std::vector<std::string> cleared;  // it gets none of our variables whose names start so
  };

  explicit Process(const Setup& setup);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  /// Its exit status once it has ended, as a shell gives it: 128 + N for signal N, 127 if it did not start.
  std::optional<int> status();
  int wait();

 private:
  std::optional<int> reap(int flags);

  pid_t id_ = 0;
  std::optional<int> status_;
};

/// An open file that child processes can write to.
class Descriptor {
 public:
  /// A file in memory.
  Descriptor();
  /// Opens a file for appending, creating it if need be.
  explicit Descriptor(const std::filesystem::path& path);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  std::string content() const;

 private:
  int number_;
};

struct ProgramOutput {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program to its end.
ProgramOutput capture(const std::vector<std::string>& arguments,
                      const std::vector<std::string>& cleared = {});

/// Replaces this process with a program. Throws if that fails.
[[noreturn]] void become(std::vector<std::string> arguments);

/// While one exists, SIGINT and SIGTERM are counted instead of ending this process.
class Interrupts {
 public:
  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;

  int count() const;
  /// Sleeps that long, or until the next interrupt.
  void sleep(std::chrono::duration<double> time) const;

 private:
  void (*on_interrupt_)(int);  // the handlers to restore
  void (*on_terminate_)(int);
};

}  // namespace kdlab

#include "framework/launch/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <format>
#include <system_error>
#include <thread>

#include "datasets/io/files.h"

namespace kdlab {
namespace {

std::atomic<int> interrupts_seen = 0;

void count_interrupt(int /*signal*/) { ++interrupts_seen; }

int checked(int result, const std::string& action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + action);
  return result;
}

/// The strings as exec takes them.
std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

std::vector<std::string> environment_of(const Process::Setup& setup) {
  const auto& added = setup.environment;
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    const std::string text = *entry;
    const bool cleared =
        std::ranges::any_of(setup.cleared, [&](const std::string& start) { return text.starts_with(start); });
    if (!cleared && !added.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : added) entries.push_back(std::format("{}={}", name, value));
  return entries;
}

}  // namespace

Process::Process(const Setup& setup) {
  std::vector<std::string> words = setup.arguments;
  std::vector<std::string> entries = environment_of(setup);
  const std::vector<char*> arguments = null_terminated(words);
  const std::vector<char*> environment = null_terminated(entries);
  const pid_t parent = getpid();
  // Until exec the child has our handlers, which would swallow a signal meant to end it.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  id_ = fork();
  if (id_ == 0) {
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (checked(id_, "start " + words[0]) > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent && dup2(setup.out, STDOUT_FILENO) >= 0 && dup2(setup.err, STDERR_FILENO) >= 0) {
    execvpe(arguments[0], arguments.data(), environment.data());
    std::perror(arguments[0]);
  }
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

std::optional<int> Process::status() { return reap(WNOHANG); }

int Process::wait() { return *reap(0); }

std::optional<int> Process::reap(int flags) {
  if (status_) return status_;
  int status = 0;
  const pid_t ended = TEMP_FAILURE_RETRY(waitpid(id_, &status, flags));
  if (ended < 0) status_ = 127;
  if (ended > 0) status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return status_;
}

Descriptor::Descriptor() : number_(checked(memfd_create("output", MFD_CLOEXEC), "create a file in memory")) {}

Descriptor::Descriptor(const std::filesystem::path& path)
    : number_(checked(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
                      "write " + path.string())) {}

Descriptor::~Descriptor() { close(number_); }

std::string Descriptor::content() const { return read_file(std::format("/proc/self/fd/{}", number_)); }

ProgramOutput capture(const std::vector<std::string>& arguments, const std::vector<std::string>& cleared) {
  const Descriptor out;
  const Descriptor err;
  const int status =
      Process({.arguments = arguments, .out = out.number(), .err = err.number(), .cleared = cleared}).wait();
  return {status, out.content(), err.content()};
}

void become(std::vector<std::string> arguments) {
  std::fflush(nullptr);
  execv(arguments[0].c_str(), null_terminated(arguments).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + arguments[0]);
}

Interrupts::Interrupts() {
  interrupts_seen = 0;
  on_interrupt_ = std::signal(SIGINT, count_interrupt);
  on_terminate_ = std::signal(SIGTERM, count_interrupt);
}

Interrupts::~Interrupts() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_terminate_);
}

int Interrupts::count() const { return interrupts_seen; }

void Interrupts::sleep(std::chrono::duration<double> time) const {
  const auto end = std::chrono::steady_clock::now() + time;
  for (const int before = count(); count() == before && std::chrono::steady_clock::now() < end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace kdlab

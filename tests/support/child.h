#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <iostream>
#include <utility>

namespace kdlab::test {

/// A forked process, in a process group of its own, that does `work` and exits with 0, or with 1 if that
/// throws. The group is killed when this goes out of scope.
class Child {
 public:
  explicit Child(const std::function<void()>& work) : id_(fork()) {
    if (id_ < 0) throw std::runtime_error("cannot fork");
    setpgid(id_, id_);
    if (id_ > 0) return;
    try {
      work();
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      _exit(1);
    }
    _exit(0);
  }
  ~Child() { end(SIGKILL); }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Its exit status, or 128 plus the signal that ended it.
  int wait() {
    if (id_ > 0) waitpid(std::exchange(id_, 0), &status_, 0);
    return WIFEXITED(status_) ? WEXITSTATUS(status_) : 128 + WTERMSIG(status_);
  }

  /// Signals the whole group, as a terminal does, and waits.
  int end(int signal) {
    if (id_ > 0) kill(-id_, signal);
    return wait();
  }

 private:
  pid_t id_;
  int status_ = 0;
};

/// Waits until the condition holds. Returns false if it still does not after a minute.
inline bool eventually(const std::function<bool()>& condition) {
  for (int i = 0; i < 12'000 && !condition(); ++i) usleep(5'000);
  return condition();
}

}  // namespace kdlab::test

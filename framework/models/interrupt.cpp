#include "framework/models/interrupt.h"

#include <atomic>
#include <csignal>

namespace kdlab {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { signalled = true; });
}

void check_interrupt() {
  if (signalled) throw Interrupted();
}

}  // namespace kdlab

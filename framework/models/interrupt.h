#pragma once

#include <stdexcept>

namespace kdlab {

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on SIGINT and SIGTERM do not end the process, but make check_interrupt() throw.
void defer_interrupts();

/// Called between batches, where work can be saved.
void check_interrupt();

}  // namespace kdlab

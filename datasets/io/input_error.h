#pragma once

#include <stdexcept>

namespace kdlab {

/// A fault in what the user gave: a file, a setting or an argument. The command line exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A sentence has more entities than a model takes. Others may still be annotated.
struct DenseSentence : InputError {
  using InputError::InputError;
};

}  // namespace kdlab

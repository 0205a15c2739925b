#include "datasets/formats/conll.h"

#include <cstdlib>

#include "datasets/io/input_error.h"
#include "datasets/io/text.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace kdlab;
  const std::string_view text(data, size);
  try {
    decode_utf8(text);  // as reading the file does
  } catch (const InputError&) {
    return 0;
  }
  Problems problems, rereading;
  parse_conll_predictions(text, "f", problems);
  // Whatever is read can be written as a file that is accepted.
  for (const Document& document : parse_conll(text, "f", problems)) {
    int left_out = 0;
    parse_conll(to_conll(document, left_out), "f", rereading);
  }
  if (!rereading.messages.empty()) std::abort();
  return 0;
}

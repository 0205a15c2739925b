// The readers of lines: columns and PubTator.

#include "datasets/formats/conll.h"

#include <cstdlib>

#include "datasets/formats/pubtator.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "datasets/sentences.h"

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
  looks_like_pubtator(text);
  parse_pubtator(text, "f", problems);
  looks_like_conll(text);
  problems.attempt([&] { parse_conll_predictions(text, "f", problems); });
  Documents documents;
  problems.attempt([&] { documents = parse_conll(text, "f", problems, {.text_only = size % 2 == 0}); });
  // Whatever is read can be written as a file that is accepted.
  for (Document& document : documents) cut_sentences(document, {});
  const std::string written = to_conll(documents, problems);
  problems.attempt([&] { parse_conll(written, "f", rereading, {.columns = {"token", "tag"}}); });
  if (!rereading.messages.empty()) std::abort();
  return 0;
}

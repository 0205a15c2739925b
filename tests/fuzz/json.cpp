// Every reader of JSON sees each input, and every writer what those accept.

#include "datasets/formats/document_json.h"
#include "datasets/formats/formats.h"
#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/jsonl.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"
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
  Problems problems;
  json_records::each_record(text, "f", problems, [](const nlohmann::json& record, std::size_t) {
    for (const Format& format : formats()) {
      if (format.claims != nullptr) format.claims(record);
    }
    return true;
  });
  const ReadOptions options{.tag_names = {"O", "B-X"}, .text_only = size % 8 == 0};
  for (const auto parse : {parse_jsonl, label_studio::parse, dygie::parse, prodigy::parse, spert::parse,
                           doccano::parse, token_tags::parse}) {
    Documents documents = parse(text, "f", problems, options);
    for (Document& document : documents) {
      drop_carriage_returns(document);
      cut_sentences(document, {});
    }
    for (const Format& format : formats()) {
      if (format.write != nullptr) format.write(documents, problems);
    }
  }
  try {
    document_json(parse_document_json(text, "f").document);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}

#include "framework/tokenize/special_pieces.h"

#include <algorithm>

namespace kdlab::subword {
namespace {

/// The id that an item of a template's "single" stands for.
int template_id(const json::value& processor, const json::value& item) {
  const auto name = value_or<std::string_view>(member(item, "SpecialToken"), "id", "");
  const json::array& ids = items(member(member(processor, "special_tokens"), name), "ids");
  if (ids.size() != 1)
    throw InputError("the TemplateProcessing must put one special token on each side of a text");
  return as<int>(ids[0], "ids");
}

std::optional<Frame> processor_frame(const json::value& processor) {
  if (processor.is_null()) return std::nullopt;
  const auto type = required<std::string_view>(processor, "type");
  if (type == "ByteLevel") return std::nullopt;  // it only moves offsets
  if (type == "Sequence") {
    std::optional<Frame> frame;
    for (const json::value& inner : items(processor, "processors")) {
      if (const auto found = processor_frame(inner)) frame = found;
    }
    return frame;
  }
  if (type == "BertProcessing" || type == "RobertaProcessing") {
    const auto id = [&](const char* key) {
      const json::array& pair = items(processor, key);  // the piece and its id
      return as<int>(pair.size() == 2 ? pair[1] : json::value(), key);
    };
    return Frame{id("cls"), id("sep")};
  }
  if (type != "TemplateProcessing") unsupported("post-processor", type);
  const json::array& single = items(processor, "single");
  if (single.size() == 1) return std::nullopt;  // what Transformers saves for no post-processor
  const auto id = [&](int index) {
    return template_id(processor, single.size() == 3 ? single[index] : json::value());
  };
  return Frame{id(0), id(2)};
}

int required_id(const Description& description, std::string_view role) {
  const std::string piece = special_piece(description, role);
  if (piece.empty()) throw InputError(std::format("the vocabulary lacks the {}", role));
  return *description.id_of(piece);
}

}  // namespace

std::string special_piece(const Description& description, std::string_view role) {
  const Role& usual = *std::ranges::find(roles, role, &Role::key);
  for (const std::string_view piece :
       {value_or<std::string_view>(description.settings, role, ""), std::string_view(usual.in_brackets),
        std::string_view(usual.in_angles)}) {
    if (!piece.empty() && description.id_of(piece)) return std::string(piece);
  }
  return "";
}

Frame sentence_frame(const Description& description) {
  const auto frame = processor_frame(member(description.pipeline, "post_processor"));
  if (!frame) return {required_id(description, "cls_token"), required_id(description, "sep_token")};
  for (const int id : {frame->begin, frame->end}) {
    if (id < 0 || id >= std::max(description.next_id(), description.vocabulary.highest_id() + 1)) {
      throw InputError(std::format("the post-processor's id {} is not in the vocabulary", id));
    }
  }
  return *frame;
}

json::value framing_post_processor(const Description& description) {
  const json::value& given = member(description.pipeline, "post_processor");
  if (processor_frame(given)) return given;
  const Frame frame = sentence_frame(description);
  const std::string begin = special_piece(description, "cls_token");
  // The two differ only for a pair of texts. The last two fields move offsets off a piece's leading space.
  return {{"type", begin == "<s>" ? "RobertaProcessing" : "BertProcessing"},
          {"cls", json::array{begin, frame.begin}},
          {"sep", json::array{special_piece(description, "sep_token"), frame.end}},
          {"trim_offsets", true},
          {"add_prefix_space", true}};
}

}  // namespace kdlab::subword

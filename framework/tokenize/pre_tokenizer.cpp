#include "framework/tokenize/pre_tokenizer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>

#include "datasets/io/text.h"
#include "framework/tokenize/characters.h"
#include "framework/tokenize/pattern.h"

namespace kdlab::subword {
namespace {

using Parts = std::vector<std::string>;

/// Whether a stretch joins the part before it, given whether the previous stretch and it are delimiters.
using Joins = bool (*)(bool previous, bool current);

Joins joining_rule(std::string_view behavior) {
  if (behavior == "Isolated" || behavior == "Removed") return [](bool, bool) { return false; };
  if (behavior == "Contiguous") return [](bool previous, bool current) { return previous == current; };
  if (behavior == "MergedWithPrevious")
    return [](bool previous, bool current) { return !previous && current; };
  if (behavior == "MergedWithNext") return [](bool previous, bool current) { return previous && !current; };
  unsupported("splitting behavior", behavior);
}

/// The delimiters are the pattern's matches, or with `invert` what lies between them.
PreTokenizer split_at(Pattern pattern, std::string_view behavior, bool invert = false) {
  return [pattern = std::move(pattern), joins = joining_rule(behavior), remove = behavior == "Removed",
          invert](std::string_view text, Position) {
    Parts parts;
    bool previous = false;
    for (const Stretch& stretch : pattern(text)) {
      const bool delimiter = stretch.matched != invert;
      if (delimiter && remove) continue;
      if (parts.empty() || !joins(previous, delimiter)) parts.emplace_back();
      parts.back() += stretch.text;
      previous = delimiter;
    }
    std::erase(parts, "");
    return parts;
  };
}

PreTokenizer chain(std::vector<PreTokenizer> steps) {
  return [steps = std::move(steps)](std::string_view text, Position position) {
    Parts parts(text.empty() ? 0 : 1, std::string(text));
    for (const PreTokenizer& step : steps) {
      Parts finer;
      for (const std::string& part : parts) {
        std::ranges::move(step(part, finer.empty() ? position : Position::later), std::back_inserter(finer));
      }
      parts = std::move(finer);
    }
    return parts;
  };
}

PreTokenizer split_at_spaces() {
  return split_at(character_pattern([](UChar32 c) -> bool { return u_isUWhiteSpace(c); }), "Removed");
}

PreTokenizer split_at_punctuation(std::string_view behavior) {
  const auto is_punctuation = [](UChar32 c) -> bool { return c < 128 ? std::ispunct(c) : u_ispunct(c); };
  return split_at(character_pattern(is_punctuation), behavior);
}

/// Spells each byte as a visible character: itself if it is one in Latin-1, else the next from U+0100 on.
std::string visible_bytes(std::string_view text) {
  static const auto spellings = [] {
    std::array<std::string, 256> table;
    for (char32_t byte = 0, spare = 0x100; byte < 256; ++byte) {
      const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      table[byte] = encode_utf8(std::u32string(1, visible ? byte : spare++));
    }
    return table;
  }();
  std::string result;
  for (const unsigned char byte : text) result += spellings[byte];
  return result;
}

PreTokenizer byte_level(const json::value& description) {
  constexpr char gpt2_words[] =
      R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
  const bool prefix = value_or(description, "add_prefix_space", true);
  const PreTokenizer split =
      value_or(description, "use_regex", true) ? split_at(regex_pattern(gpt2_words), "Isolated") : chain({});
  return [prefix, split](std::string_view text, Position position) {
    const bool spaced = prefix && position != Position::attached && !text.starts_with(' ');
    Parts parts = split((spaced ? " " : "") + std::string(text), position);
    for (std::string& part : parts) part = visible_bytes(part);
    return parts;
  };
}

/// SentencePiece's way: a mark, usually U+2581, stands for each space and starts each word.
PreTokenizer metaspace(const json::value& description) {
  const std::string mark(required<std::string_view>(description, "replacement"));
  const auto scheme = value_or<std::string_view>(
      description, "prepend_scheme", value_or(description, "add_prefix_space", true) ? "always" : "never");
  if (scheme != "always" && scheme != "first" && scheme != "never") unsupported("prepend_scheme", scheme);
  const PreTokenizer split =
      value_or(description, "split", true) ? split_at(literal_pattern(mark), "MergedWithNext") : chain({});
  return [mark, split, space = literal_pattern(" "), always = scheme == "always",
          at_start = scheme == "first"](std::string_view text, Position position) {
    std::string marked = replace_all(text, space, mark);
    const bool spaced = always ? position != Position::attached : at_start && position == Position::first;
    if (spaced && !marked.starts_with(mark)) marked.insert(0, mark);
    return split(marked, position);
  };
}

}  // namespace

PreTokenizer make_pre_tokenizer(const json::value& description) {
  if (description.is_null()) return chain({});
  const auto type = required<std::string_view>(description, "type");
  const auto behavior = value_or<std::string_view>(description, "behavior", "Isolated");
  if (type == "Sequence") {
    std::vector<PreTokenizer> steps;
    for (const json::value& step : items(description, "pretokenizers"))
      steps.push_back(make_pre_tokenizer(step));
    return chain(std::move(steps));
  }
  if (type == "BertPreTokenizer") return chain({split_at_spaces(), split_at_punctuation("Isolated")});
  if (type == "ByteLevel") return byte_level(description);
  if (type == "Metaspace") return metaspace(description);
  if (type == "WhitespaceSplit") return split_at_spaces();
  if (type == "Whitespace") return split_at(regex_pattern(R"(\w+|[^\w\s]+)"), "Removed", true);
  if (type == "Punctuation") return split_at_punctuation(behavior);
  if (type == "Digits") {
    return split_at(character_pattern([](UChar32 c) { return in_category(c, U_GC_N_MASK); }),
                    required<bool>(description, "individual_digits") ? "Isolated" : "Contiguous");
  }
  if (type == "CharDelimiterSplit") {
    return split_at(literal_pattern(std::string(required<std::string_view>(description, "delimiter"))),
                    "Removed");
  }
  if (type == "Split") {
    return split_at(read_pattern(member(description, "pattern")), behavior,
                    value_or(description, "invert", false));
  }
  unsupported("pre-tokenizer", type);
}

}  // namespace kdlab::subword

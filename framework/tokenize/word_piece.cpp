#include "framework/tokenize/word_piece.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>
#include <format>
#include <sstream>
#include <unordered_map>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

constexpr int longest_token = 100;  // in code points; BERT calls a longer one unknown

bool is_dropped(UChar32 c) {
  if (c == '\t' || c == '\n' || c == '\r') return false;
  return c == 0xFFFD || (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK));
}

bool is_bert_punctuation(UChar32 c) { return c < 128 ? std::ispunct(c) : u_ispunct(c); }

/// The ranges are those of Transformers, which are not quite Unicode's blocks.
bool is_ideograph(UChar32 c) {
  constexpr std::pair<UChar32, UChar32> ranges[] = {
      {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},  {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(ranges, [c](auto range) { return range.first <= c && c <= range.second; });
}

/// Cleans a word and cuts it at spaces, punctuation and ideographs.
std::vector<icu::UnicodeString> bert_tokens(std::string_view word, const WordPieceSettings& settings) {
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(word);
  if (settings.strip_accents) {
    UErrorCode status = U_ZERO_ERROR;
    text = icu::Normalizer2::getNFDInstance(status)->normalize(text, status);
  }
  std::vector<icu::UnicodeString> tokens;
  bool open = false;  // whether the last token can grow
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 c = text.char32At(i);
    if (is_dropped(c) || (settings.strip_accents && u_charType(c) == U_NON_SPACING_MARK)) continue;
    if (u_isUWhiteSpace(c)) {
      open = false;
      continue;
    }
    const bool alone = is_bert_punctuation(c) || (settings.split_ideographs && is_ideograph(c));
    if (alone || !open) tokens.emplace_back();
    icu::UnicodeString character(c);  // lowered on its own, so a final sigma gets no special form
    tokens.back() += settings.lower_case ? character.toLower(icu::Locale::getRoot()) : character;
    open = !alone;
  }
  return tokens;
}

class WordPiece : public Tokenizer {
 public:
  WordPiece(const std::filesystem::path& vocabulary, WordPieceSettings settings) : settings_(settings) {
    std::istringstream lines(read_file(vocabulary));
    int id = 0;
    for (std::string piece; std::getline(lines, piece); ++id) {
      if (piece.ends_with('\r')) piece.pop_back();
      ids_[piece] = id;
    }
    for (const char* special : {"[CLS]", "[SEP]", "[UNK]"}) {
      if (!ids_.contains(special)) throw InputError(std::format("{} lacks {}", vocabulary.string(), special));
    }
  }

  std::vector<int> pieces(std::string_view word) const override {
    std::vector<int> ids;
    for (const icu::UnicodeString& token : bert_tokens(word, settings_)) {
      const std::vector<int> found = longest_matches(token);
      ids.insert(ids.end(), found.begin(), found.end());
    }
    return ids.empty() ? unknown() : ids;
  }

  int begin_id() const override { return ids_.at("[CLS]"); }
  int end_id() const override { return ids_.at("[SEP]"); }
  int mask_id() const override { return ids_.at(ids_.contains("[MASK]") ? "[MASK]" : "[UNK]"); }

 private:
  std::vector<int> unknown() const { return {ids_.at("[UNK]")}; }

  /// Takes the longest known piece again and again. If some part fits none, the whole token is unknown.
  std::vector<int> longest_matches(const icu::UnicodeString& token) const {
    if (token.countChar32() > longest_token) return unknown();
    std::string rest;
    token.toUTF8String(rest);
    std::vector<int> ids;
    while (!rest.empty()) {
      const std::string prefix = ids.empty() ? "" : "##";
      std::string piece = prefix + rest;
      while (piece.size() > prefix.size() && !ids_.contains(piece)) piece.pop_back();
      if (piece.size() == prefix.size()) return unknown();
      ids.push_back(ids_.at(piece));
      rest.erase(0, piece.size() - prefix.size());
    }
    return ids;
  }

  WordPieceSettings settings_;
  std::unordered_map<std::string, int> ids_;
};

}  // namespace

std::unique_ptr<Tokenizer> load_word_piece(const std::filesystem::path& vocabulary,
                                           WordPieceSettings settings) {
  return std::make_unique<WordPiece>(vocabulary, settings);
}

}  // namespace kdlab

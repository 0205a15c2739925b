#pragma once

// Where sentences end. Training, scoring and prediction all cut text here.

#include "datasets/abbreviations.h"
#include "datasets/io/problems.h"

namespace kdlab {

/// Whether a text has a sentence per line, or is running text, in which a single line break is a space and a
/// blank line always ends a sentence.
enum class SentenceSplit { lines, running };

/// Throws InputError unless the name is "lines" or "running".
SentenceSplit sentence_split_named(std::string_view name);
const char* sentence_split_name(SentenceSplit split);

/// How a model's text is cut. It is learned from the training data, and stored with the model.
struct SentenceRules {
  SentenceSplit split = SentenceSplit::lines;
  std::string language;         // whose ICU rules end running text's sentences; English if empty
  Abbreviations abbreviations;  // after which none ends
  int longest_line = 0;         // in words. A longer line is cut as running text is; 0 for no limit
  int window = 0;               // in words, for a model that reads windows of several sentences
  bool operator==(const SentenceRules&) const = default;
};

/// Whether this is an ISO 639 code, such as "es".
bool is_language_code(std::string_view code);

/// Where the sentences end, ascending; the last ends with the text.
std::vector<int> sentence_ends(std::u32string_view text, const SentenceRules& rules);

/// Sets the document's sentences to the stretches before each of `ends` that are not blank.
void set_sentences(Document& document, const std::vector<int>& ends);

/// Cuts the text by the rules, unless its file gave the sentences. The annotations play no part.
void cut_sentences(Document& document, const SentenceRules& rules);

/// Joins the sentences that an entity runs through: for training, and where the entities are given.
Document with_whole_entities(Document document);

/// Why a sentence of so many code points and entities is refused; empty if it is not.
std::string past_limits(std::size_t length, std::size_t entities);

/// Reports each sentence that is past those limits.
void check_limits(const Document& document, Problems& problems);

}  // namespace kdlab

#include "framework/config/signature.h"

#include <algorithm>
#include <format>

#include "datasets/io/composed.h"
#include "datasets/io/files.h"
#include "datasets/reorder.h"
#include "framework/config/keys.h"

namespace kdlab {
namespace {

template <class Settings>
std::string signature_of(Settings settings, Settings defaults) {
  const Keys default_keys = keys_of(defaults);
  std::string text;
  for (int i = 0; const Key& key : keys_of(settings)) {
    const bool is_default = value_of(key) == value_of(default_keys[i++]);
    if (key.in_id == InId::always || (key.in_id == InId::unless_default && !is_default))
      text += key.name + '=' + toml_value_of(key) + '\n';
  }
  return text;
}

/// Empty unless the document's tokens differ from the words that its text alone would give.
std::string token_signature(const Document& document, WordSplit split) {
  if (document.tokens.empty()) return "";
  const std::vector<Word> words = split_words(document.text, split);
  if (std::ranges::equal(document.tokens, words, {}, {}, &Word::span) &&
      std::ranges::equal(words_in(document, split), words, {}, &Word::text, &Word::text))
    return "";
  std::string text;
  for (const Span token : document.tokens) std::format_to(std::back_inserter(text), "{} ", token.end);
  return sha256(text).substr(0, 8);
}

/// What a model that reads windows sees beyond the sentences: which share a document, and how they relate.
std::string context_signature(const Document& document) {
  std::string text = std::format("{};", sentence_count(document));
  for (const Relation& relation : document.relations)
    std::format_to(std::back_inserter(text), "{}>{} ", relation.head, relation.tail);
  return text;
}

}  // namespace

std::string training_signature(const TrainingConfig& training) { return signature_of(training, {}); }

std::string config_signature(const Config& config) {
  return signature_of(config, {.is_joint = config.is_joint});
}

std::string reading_signature(const ModelConfig& model, const Documents& training,
                              const std::vector<const Documents*>& scored) {
  std::string tokens, languages;
  bool all_composed = true;
  const auto read = [&](const Documents& documents) {
    for (const Document& document : documents) {
      if (own_task(model.task) == Task::end_to_end) tokens += context_signature(document);
      tokens +=
          token_signature(document, needs_encoder(model) ? model.training.words : WordSplit::punctuation);
      all_composed = all_composed && is_composed(document.text);
    }
  };
  read(training);
  for (const Documents* documents : scored) read(*documents);
  if (needs_encoder(model) && model.training.reordered_copies > 0 &&
      !std::ranges::all_of(training, is_reordered)) {
    for (const Document& document : training)
      languages.append(sentence_count(document), is_reordered(document) ? 'y' : 'n');
  }
  if (tokens.empty() && languages.empty() && all_composed) return "";
  return sha256(std::format("{}\n{}\n{}", tokens, languages, all_composed));
}

}  // namespace kdlab

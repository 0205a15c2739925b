#include "datasets/corpus.h"

#include <algorithm>
#include <format>
#include <iostream>
#include <unordered_map>
#include <utility>

#include "datasets/abbreviations.h"
#include "datasets/io/files.h"
#include "datasets/official_layout.h"
#include "datasets/words.h"

namespace kdlab {
namespace {

/// Whether a model that reads one sentence at a time has any relation to learn from.
bool has_relation_within_sentence(const Document& document) {
  return std::ranges::any_of(document.relations,
                             [&](const Relation& r) { return is_within_sentence(r, document); });
}

void require_relation_labels(const Labels& labels, const Splits& splits, Problems& problems) {
  Labels unknown = labels;
  for (const Documents* split : {&splits.training, &splits.develop, &splits.testing}) {
    for (const Document& document : *split) {
      for (const Relation& relation : document.relations) unknown.erase(relation.label);
    }
  }
  for (const std::string& label : unknown)
    problems.messages.push_back("data.symmetric: the corpus has no relation " + excerpt(label));
}

/// For each sentence, whether any part of an entity lies in it.
std::vector<bool> annotated_sentences(const Document& document) {
  std::vector<bool> annotated(sentence_count(document));
  for (const Entity& entity : document.entities) {
    const int end = solid_hull(entity.spans, document.text).end;
    for (std::size_t i = sentence_of(entity, document);
         i < document.sentences.size() && document.sentences[i].span.start < end; ++i)
      annotated[i] = true;
  }
  return annotated;
}

double annotated_share(const Documents& documents) {
  double annotated = 0, all = 0;
  for (const Document& document : documents) {
    annotated += std::ranges::count(annotated_sentences(document), true);
    all += sentence_count(document);
  }
  return annotated / std::max(all, 1.0);
}

/// Blanks the other sentences out, so that every offset stays.
void keep_annotated(Documents& documents) {
  std::erase_if(documents, [](const Document& document) { return document.entities.empty(); });
  for (Document& document : documents) {
    const std::vector<bool> annotated = annotated_sentences(document);
    for (int i = 0; const Sentence& sentence : std::exchange(document.sentences, {})) {
      if (annotated[i++]) {
        document.sentences.push_back(sentence);
      } else {
        std::replace_if(document.text.begin() + sentence.span.start,
                        document.text.begin() + sentence.span.end, std::not_fn(is_line_break), U' ');
      }
    }
    std::erase_if(document.tokens, [&](Span token) { return is_space(document.text[token.start]); });
  }
}

/// Annotators often mark a few sentences of a test set and hide them among many.
void note_filler(const Splits& splits, Problems& problems) {
  const double usual = annotated_share(splits.training);
  for (const auto& [name, split] : {std::pair{"develop", &splits.develop}, {"testing", &splits.testing}}) {
    const double share = annotated_share(*split);
    if (split->empty() || share * 3 >= usual) continue;
    problems.notes.push_back(std::format(
        "Only {:.0f}% of the {} sentences have annotations, against {:.0f}% in training. If the rest is "
        "unannotated filler, precision will be too low: data.only_annotated = true scores only annotated "
        "sentences",
        100 * share, name, 100 * usual));
  }
}

/// A bound that is quick to count: a word never starts between two ASCII letters.
int most_words(std::u32string_view text) {
  int starts = 0;
  for (bool in_word = false; const char32_t c : text) {
    const bool is_letter = (c | 0x20U) >= 'a' && (c | 0x20U) <= 'z';
    if (c != ' ' && !(in_word && is_letter)) ++starts;
    in_word = is_letter;
  }
  return starts;
}

int words_in_longest_sentence(const Documents& documents) {
  int longest = 0;
  for (const Document& document : documents) {
    for (const auto& [span, line] : document.sentences) {
      if (most_words(slice(document.text, span)) > longest)
        longest = std::max<int>(longest, std::ssize(split_words(slice(document.text, span))));
    }
  }
  return longest;
}

}  // namespace

SentenceRules cut_splits(Splits& splits, const DataConfig& config, Problems& problems) {
  SentenceRules rules{config.sentences, config.language, learn_abbreviations(splits.training)};
  const auto cut = [&](Documents& documents) {
    for (Document& document : documents) {
      if (document.language.empty()) document.language = config.language;
      cut_sentences(document, rules);
      if (document.sentences.size() > 1) {
        check_limits(with_whole_entities(document), problems);
      } else {
        check_limits(document, problems);
      }
    }
  };
  cut(splits.training);
  for (Document& document : splits.training) document = with_whole_entities(std::move(document));
  rules.longest_line = words_in_longest_sentence(splits.training);
  cut(splits.develop);
  cut(splits.testing);
  return rules;
}

Splits read_splits(const std::filesystem::path& path, const DataConfig& config, SentenceRules& rules,
                   Problems& problems) {
  Splits splits;
  const bool official = has_official_layout(path);
  if (official) {
    if (config.folds != 0 || !(config.training + config.develop + config.testing).empty()) {
      throw InputError(std::format(
          "{} has its own splits; for folds or others, set the corpus to its ref/training", path.string()));
    }
    splits = read_official_splits(path, problems);
  } else {
    splits = read_named_splits(path, config, problems);
    // With files missing, too few documents would be no news.
    Problems drawing;
    drawing.attempt([&] { draw_missing_splits(splits, config); });
    if (problems.messages.empty()) problems.messages = std::move(drawing.messages);
  }
  rules = cut_splits(splits, config, problems);
  if (config.only_annotated && !official) {
    keep_annotated(splits.develop);
    keep_annotated(splits.testing);
  }
  return splits;
}

void check_splits(const Splits& splits, const DataConfig& config, Problems& problems) {
  if (std::ranges::all_of(splits.training, [](const Document& d) { return d.entities.empty(); }))
    problems.messages.push_back(std::format("the training split of {} has no entities", config.corpus));
  if (config.only_annotated && (splits.develop.empty() || splits.testing.empty()))
    problems.messages.emplace_back("data.only_annotated leaves develop or testing without a sentence");
  require_relation_labels(config.symmetric, splits, problems);
  note_filler(splits, problems);
  if (const int shared = count_shared(splits.testing, {&splits.training, &splits.develop}); shared > 0)
    problems.notes.push_back(
        std::format("Testing sentences that are also in training or develop: {}", shared));
}

int count_shared(const Documents& documents, const std::vector<const Documents*>& others) {
  std::unordered_map<std::u32string_view, int> unmatched;  // how often each text occurs
  for (const Document& document : documents) {
    for (const Sentence& sentence : document.sentences) ++unmatched[slice(document.text, sentence.span)];
  }
  int shared = 0;
  for (const Documents* split : others) {
    for (const Document& other : *split) {
      for (const Sentence& sentence : other.sentences) {
        if (const auto found = unmatched.extract(slice(other.text, sentence.span))) shared += found.mapped();
      }
    }
  }
  return shared;
}

Corpus load_corpus(const std::filesystem::path& path, const DataConfig& config) {
  const bool official = has_official_layout(path);
  Problems problems;
  Corpus corpus;
  Splits splits = read_splits(path, config, corpus.sentence_rules, problems);
  problems.throw_if_any();
  check_splits(splits, config, problems);
  problems.throw_if_any();
  corpus.remarks = problems.remarks();
  corpus.shared_sentences = count_shared(splits.testing, {&splits.training, &splits.develop});

  if (official) {
    corpus.sets = read_official_sets(path, splits, config.symmetric);
  } else {
    const bool with_relations = std::ranges::any_of(splits.training, has_relation_within_sentence);
    corpus.sets = evaluation_sets("develop", splits.develop, with_relations, config.symmetric);
    std::ranges::move(evaluation_sets("testing", std::move(splits.testing), with_relations, config.symmetric),
                      std::back_inserter(corpus.sets));
  }
  corpus.training = std::move(splits.training);
  corpus.develop = std::move(splits.develop);
  std::string hashes = hash_documents(corpus.training) + hash_documents(corpus.develop);
  for (const EvaluationSet& set : corpus.sets) hashes += hash_documents(set.gold);
  corpus.hash = sha256(hashes);
  return corpus;
}

Documents read_documents(const std::filesystem::path& path, const ReadOptions& options) {
  Problems problems;
  Documents documents =
      documents_of(read_folder(has_official_layout(path) ? path / "ref" : path, problems, options).files);
  problems.throw_if_any();
  if (!problems.skipped.empty())
    std::cerr << std::format("Invalid lines and records skipped in {}: {}\n", path.string(),
                             problems.skipped.size());
  if (documents.empty()) throw InputError(path.string() + " holds no text");
  return documents;
}

}  // namespace kdlab

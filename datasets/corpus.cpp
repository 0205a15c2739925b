#include "datasets/corpus.h"

#include <algorithm>
#include <format>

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

void require_relation_labels(const Labels& labels, const Splits& splits) {
  Labels unknown = labels;
  for (const Documents* split : {&splits.training, &splits.develop, &splits.testing}) {
    for (const Document& document : *split) {
      for (const Relation& relation : document.relations) unknown.erase(relation.label);
    }
  }
  if (unknown.empty()) return;
  throw InputError(std::format("data.symmetric: the corpus has no relation {}", excerpt(*unknown.begin())));
}

int words_in_longest_sentence(const Documents& documents) {
  int longest = 0;
  for (const Document& document : documents) {
    for (const auto& [span, line] : document.sentences) {
      if (span.end - span.start > longest)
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
      check_limits(with_whole_entities(document), problems);
    }
  };
  cut(splits.training);
  for (Document& document : splits.training) document = with_whole_entities(std::move(document));
  rules.longest_line = words_in_longest_sentence(splits.training);
  cut(splits.develop);
  cut(splits.testing);
  return rules;
}

Corpus load_corpus(const std::filesystem::path& path, const DataConfig& config) {
  const bool official = has_official_layout(path);
  if (official && config.folds != 0) {
    throw InputError(
        std::format("{} has its own splits; for folds, set the corpus to its ref/training", path.string()));
  }
  Problems problems;
  Splits splits;
  if (official) {
    splits = read_official_splits(path, problems);
  } else {
    std::vector<AnnotatedFile> files = read_annotated(path, problems);
    problems.throw_if_any();
    splits = split_files(std::move(files), config);
  }
  Corpus corpus{.sentence_rules = cut_splits(splits, config, problems)};
  problems.throw_if_any();
  if (std::ranges::all_of(splits.training, [](const Document& d) { return d.entities.empty(); })) {
    throw InputError(std::format("the training split of {} has no entities", path.string()));
  }
  require_relation_labels(config.symmetric, splits);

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

Documents read_documents(const std::filesystem::path& path) {
  Problems problems;
  Documents documents =
      documents_of(read_annotated(has_official_layout(path) ? path / "ref" : path, problems));
  problems.throw_if_any();
  if (documents.empty()) throw InputError(path.string() + " holds no text");
  return documents;
}

}  // namespace kdlab

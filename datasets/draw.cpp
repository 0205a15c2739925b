#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <utility>

#include "datasets/io/files.h"
#include "datasets/splits.h"

namespace kdlab {
namespace {

/// The sentences by which a draw knows a document. They depend on nothing that is learned from a split.
Document cut_for_draw(Document document, SentenceSplit split) {
  cut_sentences(document, {.split = split});
  return with_whole_entities(std::move(document));
}

/// Each document's position in a shuffle that depends on the seed and the texts alone. Equal texts share one.
std::vector<int> shuffled_ranks(const Documents& documents, const DataConfig& config) {
  std::vector<std::pair<std::string, std::size_t>> by_hash;
  by_hash.reserve(documents.size());
  for (const Document& document : documents) {
    std::string text = std::to_string(config.split_seed);
    for (const Sentence& sentence : document.sentences.size() == 1
                                        ? document.sentences
                                        : cut_for_draw(document, config.sentences).sentences)
      text += '\n' + encode_utf8(slice(document.text, sentence.span));
    by_hash.emplace_back(sha256(text), by_hash.size());
  }
  std::ranges::sort(by_hash);
  std::vector<int> ranks(documents.size());
  for (std::size_t i = 1; i < by_hash.size(); ++i)
    ranks[by_hash[i].second] = ranks[by_hash[i - 1].second] + (by_hash[i].first != by_hash[i - 1].first);
  return ranks;
}

}  // namespace

void draw_missing_splits(Splits& splits, const DataConfig& config) {
  if (config.folds != 0 && (config.folds < 3 || config.fold < 1 || config.fold > config.folds))
    throw InputError("cross-validation needs 3 folds or more, and a fold from 1 to their number");
  Documents& pool = splits.training;
  if (pool.empty()) throw InputError("the corpus has no sentences to train on");
  if (!splits.develop.empty() && !splits.testing.empty()) return;
  Documents parts;
  if (pool.size() == 1) parts = split_sentences(cut_for_draw(pool[0], config.sentences));
  const std::vector<int> ranks = shuffled_ranks(parts.empty() ? pool : parts, config);
  const int count = std::ranges::max(ranks) + 1;
  const auto drawn = [&](const Documents& split, double share) {
    return split.empty() ? std::max<int>(1, std::lround(share * count)) : 0;
  };
  const int testing = drawn(splits.testing, config.testing_share);
  const int develop = drawn(splits.develop, config.develop_share);
  if (count < config.folds || (config.folds == 0 && testing + develop >= count)) {
    throw InputError(std::format("{} different documents are too few for {}", count,
                                 config.folds > 0 ? std::format("{} folds", config.folds)
                                                  : "training, develop and testing at these shares"));
  }
  if (!parts.empty()) {
    // The entities helped to cut those, and must not help with what is scored.
    for (Document& part : parts) {
      if (pool[0].sentences.empty()) part.sentences.clear();
    }
    pool = std::move(parts);
  }
  const auto held_out = [&](int rank) -> Documents* {
    if (config.folds == 0)
      return rank < testing ? &splits.testing : rank < testing + develop ? &splits.develop : nullptr;
    const int part = rank % config.folds;
    return part == config.fold - 1              ? &splits.testing
           : part == config.fold % config.folds ? &splits.develop
                                                : nullptr;
  };
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pool.size(); ++i) {
    if (Documents* split = held_out(ranks[i])) {
      split->push_back(std::move(pool[i]));
    } else {
      std::swap(pool[kept++], pool[i]);
    }
  }
  pool.resize(kept);
}

}  // namespace kdlab

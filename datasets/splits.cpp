#include "datasets/splits.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "datasets/io/files.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

/// The one split that a word of this name stands for, as in "es_dev"; else empty.
std::string split_mentioned(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalpha(c) == 0; }, ' ');
  std::set<std::string> splits;
  for (const std::string_view word : split_fields(name)) splits.insert(split_named(word));
  splits.erase("");
  return splits.size() == 1 ? *splits.begin() : "";
}

/// The innermost folder decides, and then the file's name. A BRAT document's may be a title: "blood_test".
std::string split_in_path(const AnnotatedFile& file) {
  for (auto folder = file.name.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (std::string split = split_mentioned(folder.filename()); !split.empty()) return split;
  }
  return !file.format->gives_sentences ? split_named(file.name.filename())
                                       : split_mentioned(file.name.stem());
}

/// Each file's split, or empty. Unless training and another split are named, such a word may be chance, and
/// only a split's bare name at the top counts.
std::vector<std::string> named_splits(const std::vector<AnnotatedFile>& files) {
  if (files.size() == 1) return {""};
  std::vector<std::string> splits;
  std::ranges::transform(files, std::back_inserter(splits), split_in_path);
  const auto has = [&](const char* split) { return std::ranges::find(splits, split) != splits.end(); };
  if (has("training") && (has("develop") || has("testing"))) return splits;
  std::ranges::transform(files, splits.begin(), [](const AnnotatedFile& file) {
    return !file.format->gives_sentences && !file.name.has_parent_path() ? "" : split_named(file.name);
  });
  return splits;
}

/// The sentences by which a draw knows a document. They depend on nothing that is learned from a split.
Documents sentences_for_draw(Document document, SentenceSplit split) {
  cut_sentences(document, {.split = split});
  return split_sentences(with_whole_entities(std::move(document)));
}

/// Each document's position in a shuffle that depends on the seed and the texts alone. Equal texts share one.
std::vector<int> shuffled_ranks(const Documents& documents, const DataConfig& config) {
  std::map<std::string, std::vector<std::size_t>> by_hash;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    std::string text = std::to_string(config.split_seed);
    for (const Document& sentence : sentences_for_draw(documents[i], config.sentences))
      text += '\n' + encode_utf8(sentence.text);
    by_hash[sha256(text)].push_back(i);
  }
  std::vector<int> ranks(documents.size());
  for (int rank = 0; const auto& [hash, equal] : by_hash) {
    for (const std::size_t i : equal) ranks[i] = rank;
    ++rank;
  }
  return ranks;
}

/// Deals the pool out to training, and to whichever other splits are still empty.
void draw_splits(Documents pool, const DataConfig& config, Splits& splits) {
  const bool was_uncut = pool.size() == 1 && pool[0].sentences.empty();
  if (pool.size() == 1) pool = sentences_for_draw(std::move(pool[0]), config.sentences);
  const std::vector<int> ranks = shuffled_ranks(pool, config);
  // The entities helped to cut those, and must not help with what is scored.
  for (Document& document : pool) {
    if (was_uncut) document.sentences.clear();
  }
  const int count = std::ranges::max(ranks) + 1;
  const auto drawn = [&](const Documents& split, double share) {
    return split.empty() ? std::max<int>(1, std::lround(share * count)) : 0;
  };
  const int testing = drawn(splits.testing, config.testing_share);
  const int develop = drawn(splits.develop, config.develop_share);
  if (count < config.folds || (config.folds == 0 && testing + develop >= count)) {
    throw TooFewDocuments(std::format("{} different documents are too few for {}", count,
                                      config.folds > 0 ? std::format("{} folds", config.folds)
                                                       : "training, develop and testing at these shares"));
  }
  const auto split_of = [&](int rank) -> Documents& {
    if (config.folds == 0) {
      return rank < testing ? splits.testing : rank < testing + develop ? splits.develop : splits.training;
    }
    const int part = rank % config.folds;
    return part == config.fold - 1              ? splits.testing
           : part == config.fold % config.folds ? splits.develop
                                                : splits.training;
  };
  for (std::size_t i = 0; i < pool.size(); ++i) split_of(ranks[i]).push_back(std::move(pool[i]));
}

}  // namespace

Splits split_files(std::vector<AnnotatedFile> files, const DataConfig& config) {
  if (config.folds != 0 && (config.folds < 3 || config.fold < 1 || config.fold > config.folds)) {
    throw InputError("cross-validation needs 3 folds or more, and a fold from 1 to their number");
  }
  const std::vector<std::string> named = named_splits(files);
  const bool names_training = std::ranges::find(named, "training") != named.end();
  std::map<std::string, std::vector<AnnotatedFile>> by_split;
  for (std::size_t i = 0; i < files.size(); ++i) {
    AnnotatedFile& file = files[i];
    const std::string& split = named[i];
    if (split.empty() && names_training) {
      throw InputError(std::format("{} is in no split: move it into train, dev or test, or out of the corpus",
                                   file.path.string()));
    }
    if (config.folds > 0 && !split.empty() && split != "training") {
      throw InputError(
          std::format("folds cannot be drawn, since {} is named as {}; set the corpus to the "
                      "training data alone",
                      file.path.string(), split));
    }
    by_split[split.empty() ? "training" : split].push_back(std::move(file));
  }
  const auto take = [&](const char* split) { return documents_of(std::move(by_split[split])); };
  Splits splits{take("training"), take("develop"), take("testing")};
  if (splits.training.empty()) throw TooFewDocuments("the corpus has no sentences to train on");
  if (splits.develop.empty() || splits.testing.empty())
    draw_splits(std::exchange(splits.training, {}), config, splits);
  return splits;
}

}  // namespace kdlab

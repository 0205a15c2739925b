#include "datasets/splits.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>

#include "datasets/io/files.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

void name_source(Sentences& sentences, const std::string& stem) {
  const std::string source = stem.substr(0, stem.find('.')), last = stem.substr(stem.rfind('.') + 1);
  std::string language;
  if (last != stem && last.size() == 2 && std::islower(static_cast<unsigned char>(last[0]))) {
    language = last;
  } else if (source == "cord" || source == "medline" || source == "wikinews") {
    language = source == "cord" ? "en" : "es";
  }
  for (Sentence& sentence : sentences) {
    sentence.source = source;
    sentence.language = language;
  }
}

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
  return file.format == Format::brat ? split_named(file.name.filename()) : split_mentioned(file.name.stem());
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
    return file.format == Format::brat && !file.name.has_parent_path() ? "" : split_named(file.name);
  });
  return splits;
}

/// Each document's place in a shuffle that depends on the seed and the texts alone. Equal texts share one.
std::vector<int> shuffled_ranks(const std::vector<Sentences>& documents, int seed) {
  std::map<std::string, std::vector<std::size_t>> by_hash;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    std::string text = std::to_string(seed);
    for (const Sentence& sentence : documents[i]) text += '\n' + sentence.text;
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
void draw_splits(std::vector<Sentences> pool, const DataConfig& config, Splits& splits) {
  if (pool.size() == 1) {
    Sentences lone = std::move(pool[0]);
    pool.clear();
    for (Sentence& sentence : lone) pool.emplace_back().push_back(std::move(sentence));
  }
  const std::vector<int> ranks = shuffled_ranks(pool, config.split_seed);
  const int count = std::ranges::max(ranks) + 1;
  const auto drawn = [&](const Sentences& split, double share) {
    return split.empty() ? std::max<int>(1, std::lround(share * count)) : 0;
  };
  const int testing = drawn(splits.testing, config.testing_share);
  const int develop = drawn(splits.develop, config.develop_share);
  if (count < config.folds || (config.folds == 0 && testing + develop >= count)) {
    throw TooFewDocuments(std::format("{} different documents are too few for {}", count,
                                      config.folds > 0 ? std::format("{} folds", config.folds)
                                                       : "training, develop and testing at these shares"));
  }
  const auto split_of = [&](int rank) -> Sentences& {
    if (config.folds == 0) {
      return rank < testing ? splits.testing : rank < testing + develop ? splits.develop : splits.training;
    }
    const int part = rank % config.folds;
    return part == config.fold - 1              ? splits.testing
           : part == config.fold % config.folds ? splits.develop
                                                : splits.training;
  };
  for (std::size_t i = 0; i < pool.size(); ++i)
    std::ranges::move(pool[i], std::back_inserter(split_of(ranks[i])));
}

}  // namespace

bool has_official_layout(const std::filesystem::path& path) {
  return std::filesystem::is_directory(path / "ref") && std::filesystem::is_directory(path / "eval");
}

Splits read_official_splits(const std::filesystem::path& path, Problems& problems) {
  const auto read = [&](const char* split) {
    Sentences sentences;
    for (AnnotatedFile& file : read_annotated(path / "ref" / split, SentenceSplit::lines, problems)) {
      for (Sentences& document : file.documents) name_source(document, file.path.stem());
      append_documents(sentences, std::move(file.documents));
    }
    return sentences;
  };
  Splits splits;
  splits.training = read("training");
  splits.develop = read("develop");
  splits.testing = read("testing");
  return splits;
}

Splits split_files(std::vector<AnnotatedFile> files, const DataConfig& config) {
  if (config.folds != 0 && (config.folds < 3 || config.fold < 1 || config.fold > config.folds)) {
    throw InputError("cross-validation needs 3 folds or more, and a fold from 1 to their number");
  }
  const std::vector<std::string> named = named_splits(files);
  const bool names_training = std::ranges::find(named, "training") != named.end();
  Splits splits;
  std::vector<Sentences> pool;
  for (std::size_t i = 0; i < files.size(); ++i) {
    AnnotatedFile& file = files[i];
    const std::string& split = named[i];
    std::erase_if(file.documents, [](const Sentences& document) { return document.empty(); });
    if (split.empty() && names_training) {
      throw InputError(std::format("{} is in no split: move it into train, dev or test, or out of the corpus",
                                   file.path.string()));
    }
    if (split.empty() || split == "training") {
      std::ranges::move(file.documents, std::back_inserter(pool));
    } else if (config.folds > 0) {
      throw InputError(
          std::format("folds cannot be drawn, since {} is named as {}; set the corpus to the "
                      "training data alone",
                      file.path.string(), split));
    } else {
      append_documents(split == "develop" ? splits.develop : splits.testing, std::move(file.documents));
    }
  }
  if (pool.empty()) throw TooFewDocuments("the corpus has no sentences to train on");
  draw_splits(std::move(pool), config, splits);
  return splits;
}

}  // namespace kdlab

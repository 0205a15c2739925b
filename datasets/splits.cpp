#include "datasets/splits.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "datasets/split_names.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

using FilesBySplit = std::map<std::string, std::vector<AnnotatedFile>>;

/// How many folders, from the top, all the files share. Those tell none from another.
std::ptrdiff_t shared_folders(const std::vector<AnnotatedFile>& files) {
  const fs::path first = files.front().name.parent_path();
  std::ptrdiff_t shared = std::distance(first.begin(), first.end());
  for (const AnnotatedFile& file : files) {
    const auto differing =
        std::mismatch(first.begin(), first.end(), file.name.begin(), file.name.end()).first;
    shared = std::min(shared, std::distance(first.begin(), differing));
  }
  return shared;
}

/// The outermost folder decides, and then the file's name. A BRAT document's may be a title: "blood_test".
std::string split_in_path(const AnnotatedFile& file, std::ptrdiff_t shared) {
  fs::path name;
  for (const fs::path& part : file.name) {
    if (shared-- <= 0) name /= part;
  }
  if (file.format->holds_records) return split_mentioned(name);
  const std::string split = split_mentioned(name.parent_path());
  return split.empty() ? split_named(name.stem().native()) : split;
}

/// Each file's split, or empty. Unless training and another split are named, such a word may be chance, and
/// only a split's bare name at the top counts.
std::vector<std::string> named_splits(const std::vector<AnnotatedFile>& files, const DataConfig& config) {
  const bool given = !config.training.empty() || !config.develop.empty() || !config.testing.empty();
  if (files.empty() || (files.size() == 1 && config.training.empty()))
    return std::vector<std::string>(files.size());
  const std::ptrdiff_t shared = given ? 0 : shared_folders(files);
  std::vector<std::string> splits(files.size());
  std::ranges::transform(files, splits.begin(),
                         [&](const AnnotatedFile& f) { return split_in_path(f, shared); });
  const auto has = [&](const char* split) { return std::ranges::count(splits, split) > 0; };
  if (!given && !(has("training") && (has("develop") || has("testing") || has("evaluation")))) {
    std::ranges::transform(files, splits.begin(), [](const AnnotatedFile& file) {
      const bool is_title = !file.format->holds_records && !file.name.has_parent_path();
      return is_title ? "" : split_named(file.name.begin()->stem().native());
    });
  }
  const char* evaluation = has("testing") || !config.testing.empty() ? "develop" : "testing";
  std::ranges::replace(splits, std::string("evaluation"), std::string(evaluation));
  return splits;
}

/// The files' folders, and the files of records themselves.
std::string origin_of(const std::vector<AnnotatedFile>& files) {
  std::set<fs::path> places;
  for (const AnnotatedFile& file : files)
    places.insert(file.format->holds_records ? file.path : file.path.parent_path() / "");
  return listed_paths({places.begin(), places.end()});
}

/// Adds the corpus's other files to the splits that the config has not filled.
void add_by_names(Folder folder, const DataConfig& config, FilesBySplit& by_split, Problems& problems) {
  const std::vector<std::string> named = named_splits(folder.files, config);
  const bool names_training = std::ranges::count(named, "training") > 0;
  std::set<std::string> given;
  for (const auto& [split, files] : by_split) given.insert(split);
  std::vector<fs::path> unused;
  for (std::size_t i = 0; i < named.size(); ++i) {
    AnnotatedFile& file = folder.files[i];
    const std::string split = named[i].empty() ? "training" : named[i];
    if (given.contains(split)) {
      unused.push_back(file.name);
      continue;
    }
    if (named[i].empty() && names_training) {
      throw InputError(
          std::format("{} is in no split: move it into train, dev or test or out of the corpus, or "
                      "name the splits in data.training, data.develop and data.testing",
                      file.path.string()));
    }
    by_split[split].push_back(std::move(file));
  }
  if (!unused.empty()) problems.notes.push_back("In no split, and not used: " + listed_paths(unused));
  if (by_split.contains("testing")) return;
  for (const fs::path& name : folder.unread) {
    if (const std::string split = split_mentioned(name); split == "testing" || split == "evaluation") {
      throw InputError(
          std::format("{}, but looks like a test set, so none is drawn. Name the test set in "
                      "data.testing, or move this out of the corpus",
                      unknown_format(name.native())));
    }
  }
}

}  // namespace

Splits read_named_splits(const fs::path& path, const DataConfig& config, Problems& problems) {
  const fs::path root = fs::is_directory(path) ? path : path.parent_path();
  FilesBySplit by_split;
  std::vector<fs::path> taken;
  std::map<std::string, fs::path> given;
  for (const auto& [split, name] :
       {std::pair{"training", config.training}, {"develop", config.develop}, {"testing", config.testing}}) {
    if (!name.empty()) taken.push_back(given[split] = root / name);
  }
  for (const auto& [split, location] : given) {
    // One split may lie within the folder of another.
    std::vector<fs::path> within;
    std::ranges::copy_if(taken, std::back_inserter(within), [&](const fs::path& other) {
      return other.native().starts_with((location / "").native()) && other != location;
    });
    by_split[split] = read_folder(location, problems, config.reading, within).files;
  }
  if (given.size() < 3) {
    const std::size_t earlier = problems.messages.size();
    Folder folder = read_folder(path, problems, config.reading, taken);
    // A file that could not be read may be what a complaint about the splits would miss.
    if (problems.messages.size() > earlier) folder.unread.clear();
    add_by_names(std::move(folder), config, by_split, problems);
  }

  Splits splits;
  for (const auto& [split, documents] : {std::pair{"training", &splits.training},
                                         {"develop", &splits.develop},
                                         {"testing", &splits.testing}}) {
    std::vector<AnnotatedFile>& files = by_split[split];
    if (config.folds > 0 && !files.empty() && documents != &splits.training) {
      throw InputError(
          std::format("folds cannot be drawn, since {} is named as {}; set the corpus to the "
                      "training data alone",
                      files[0].path.string(), split));
    }
    const std::string origin = origin_of(files);
    *documents = documents_of(std::move(files));
    if (documents->empty() && documents == &splits.training) continue;
    problems.notes.push_back(std::format(
        "Split {}: {}", split,
        !documents->empty() ? origin
        : config.folds > 0  ? std::format("drawn from training, for fold {} of {}", config.fold, config.folds)
                            : std::format("drawn from training, with split_seed {}", config.split_seed)));
  }
  return splits;
}

}  // namespace kdlab

#include "datasets/folder.h"

#include <algorithm>
#include <format>
#include <map>

#include "datasets/io/input_error.h"
#include "datasets/split_names.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

bool is_standoff_file(const fs::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".ann" || extension == ".a1" || extension == ".a2";
}

fs::path text_beside(fs::path file) { return file.replace_extension(".txt"); }

/// Whether the name is one of those that describe a corpus.
bool is_side_file(const fs::path& file) {
  static const std::set<std::string> usual{"readme", "license", "licence", "labels", "tags", "classes"};
  return usual.contains(ascii_lower(file.stem().native()));
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  return *fs::weakly_canonical(file).lexically_relative(fs::weakly_canonical(folder)).begin() != "..";
}

class FolderReader {
 public:
  FolderReader(const fs::path& path, const ReadOptions& options, Problems& problems)
      : path_(path), alone_(!fs::is_directory(path)), options_(options), problems_(problems) {}

  Folder read(std::vector<fs::path> files) {
    if (alone_ && !files.empty() && is_standoff_file(files[0])) files[0] = text_beside(files[0]);
    if (alone_ && !files.empty() && !fs::exists(files[0])) files[0] = path_;
    for (const fs::path& file : files) {
      if (is_standoff_file(file)) has_standoff_ = true;
      if (is_standoff_file(file) || has_corpus_extension(file))
        told_by_names_.insert(split_mentioned(name_of(file)));
    }
    for (const fs::path& file : files) problems_.attempt([&] { read_one(file); });
    return std::move(folder_);
  }

 private:
  fs::path name_of(const fs::path& file) const {
    return alone_ ? file.filename() : file.lexically_relative(path_);
  }

  void read_one(const fs::path& file) {
    if (is_standoff_file(file)) {
      if (fs::exists(text_beside(file))) return;
      throw InputError(std::format("{}: expected {}.txt beside it", file.string(), file.stem().string()));
    }
    const fs::path name = name_of(file);
    const bool is_text = extension_of(file) == ".txt";
    // Such as train.txt and test.json: they are a split, whatever they turn out to hold.
    const bool is_split = !split_named(file.stem().native()).empty();
    // Any other file is a copy or a by-product, where its split has files whose names tell their format.
    const bool is_candidate =
        has_corpus_extension(file) || is_text || !told_by_names_.contains(split_mentioned(name));
    const bool is_aside = !alone_ && !has_corpus_extension(file) && is_side_file(file);
    const Format* format = is_candidate ? format_of(file, options_) : nullptr;
    if (format != nullptr && format->holds_records && is_aside) format = nullptr;
    // The reader of columns can say what is wrong with it.
    if (format == nullptr && is_text && is_split && options_.format.empty()) format = format_named("conll");
    if (format != nullptr) {
      folder_.files.push_back(read_file_as(*format, file, name, problems_, options_));
    } else if (is_text && has_standoff_ && !is_aside) {
      throw InputError(
          std::format("{}: expected {}.ann beside it. Create an empty one if the text has no annotations",
                      file.string(), file.stem().string()));
    } else if (has_corpus_extension(file) && options_.format.empty()) {
      throw InputError(unknown_format(file.native()));
    } else {
      folder_.unread.push_back(name);
    }
  }

  const fs::path& path_;
  bool alone_;  // the user named this very file
  const ReadOptions& options_;
  Problems& problems_;
  bool has_standoff_ = false;
  std::set<std::string> told_by_names_;  // the splits that have such files
  Folder folder_;
};

void note_folder(const Folder& folder, Problems& problems) {
  std::map<std::string_view, int> counts;
  for (const AnnotatedFile& file : folder.files) ++counts[file.format->name];
  for (const auto& [format, count] : counts)
    problems.notes.push_back(std::format("Format: {} ({} file{})", format, count, count == 1 ? "" : "s"));
  if (!folder.unread.empty()) problems.notes.push_back("Not read: " + listed_paths(folder.unread));
}

}  // namespace

Folder read_folder(const fs::path& path, Problems& problems, const ReadOptions& options,
                   const std::vector<fs::path>& elsewhere) {
  std::vector<fs::path> files = files_under(path);
  const std::size_t taken = std::erase_if(files, [&](const fs::path& file) {
    return std::ranges::any_of(elsewhere, [&](const fs::path& other) {
      return lies_in(file, other) || (is_standoff_file(file) && lies_in(text_beside(file), other));
    });
  });
  const std::size_t earlier = problems.messages.size();
  Folder folder = FolderReader(path, options, problems).read(std::move(files));
  if (folder.files.empty() && problems.messages.size() == earlier && taken == 0) {
    if (folder.unread.empty()) throw InputError(path.string() + " holds no files");
    throw InputError(unknown_format(path.native()) + ". BRAT needs NAME.ann beside NAME.txt");
  }
  note_folder(folder, problems);
  return folder;
}

std::string listed_paths(const std::vector<fs::path>& paths) {
  const std::size_t shown = std::min<std::size_t>(paths.size(), 10);
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) list += (i == 0 ? "" : ", ") + paths[i].string();
  return shown == paths.size() ? list : std::format("{} and {} more", list, paths.size() - shown);
}

}  // namespace kdlab

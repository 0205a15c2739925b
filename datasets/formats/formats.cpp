#include "datasets/formats/formats.h"

#include <algorithm>
#include <format>

#include "datasets/formats/brat.h"
#include "datasets/formats/conll.h"
#include "datasets/formats/jsonl.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

template <auto parse>
Documents read_with(const fs::path& file, Problems& problems) {
  return parse(read_text(file), file.native(), problems);
}

/// The one list of formats.
const std::vector<Format>& formats() {
  static const std::vector<Format> all = {
      {"brat",
       {".txt"},
       false,
       [](const fs::path& file, Problems& p) { return Documents{read_brat(file, p)}; }},
      {"conll", {".conll", ".iob", ".bio", ".tsv"}, true, read_with<parse_conll>},
      {"jsonl", {".jsonl"}, true, read_with<parse_jsonl>},
  };
  return all;
}

std::string ascii_lower(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name;
}

/// Null for a file that holds no annotations of its own. `alone` says that the user named this very file.
const Format* format_of(const fs::path& file, bool alone) {
  const std::string extension = extension_of(file);
  if (extension == ".txt" && !fs::exists(annotation_file(file))) {
    if (!split_named(file.filename()).empty())
      return format_named("conll");  // such corpora come as train.txt
    throw InputError(
        std::format("{}: expected {} beside it. Create an empty one if the text has no annotations; "
                    "name a CoNLL file .conll",
                    file.string(), annotation_file(file).filename().string()));
  }
  if (const Format* format = format_with_extension(file)) return format;
  if (extension == ".ann" && !fs::exists(fs::path(file).replace_extension(".txt"))) {
    throw InputError(std::format("{}: expected {}.txt beside it", file.string(), file.stem().string()));
  }
  const bool unread_split = !split_named(file.filename()).empty() &&
                            (extension == ".json" || extension == ".csv" || extension == ".conllu");
  if (!alone && !unread_split) return nullptr;
  std::string known;
  for (const Format& format : formats()) {
    for (const std::string_view one : format.extensions) known += std::format(" {}", one);
  }
  throw InputError(
      std::format("{}: expected a folder, or a file that ends in one of{}", file.string(), known));
}

}  // namespace

const Format* format_named(std::string_view name) {
  const auto found = std::ranges::find(formats(), name, &Format::name);
  return found == formats().end() ? nullptr : &*found;
}

const Format* format_with_extension(const fs::path& file) {
  const std::string extension = extension_of(file);
  const auto found = std::ranges::find_if(
      formats(), [&](const Format& format) { return std::ranges::count(format.extensions, extension) > 0; });
  return found == formats().end() ? nullptr : &*found;
}

AnnotatedFile read_file_as(const Format& format, const fs::path& path, const fs::path& name,
                           Problems& problems) {
  AnnotatedFile file{path, name, &format, format.read(path, problems)};
  const std::string stem = fs::path(name).replace_extension();
  for (Document& document : file.documents) {
    if (document.name.empty())
      document.name = file.documents.size() == 1 ? stem : std::format("{}:{}", stem, document.line);
  }
  return file;
}

std::vector<AnnotatedFile> read_annotated(const fs::path& path, Problems& problems) {
  const bool alone = !fs::is_directory(path);
  const std::size_t earlier = problems.messages.size();
  std::vector<AnnotatedFile> files;
  for (fs::path& file : files_under(path)) {
    if (alone && file.extension() == ".ann") file.replace_extension(".txt");
    problems.attempt([&] {
      if (const Format* format = format_of(file, alone)) {
        files.push_back(
            read_file_as(*format, file, alone ? file.filename() : file.lexically_relative(path), problems));
      }
    });
  }
  if (files.empty() && problems.messages.size() == earlier) {
    throw InputError(
        std::format("{} holds no .txt and .ann pairs, .conll files or .jsonl files", path.string()));
  }
  return files;
}

Documents documents_of(std::vector<AnnotatedFile> files) {
  Documents documents;
  for (AnnotatedFile& file : files) {
    for (Document& document : file.documents) {
      drop_carriage_returns(document);
      if (!std::ranges::all_of(document.text, is_space)) documents.push_back(std::move(document));
    }
  }
  return documents;
}

std::vector<fs::path> files_under(const fs::path& path) {
  if (!fs::exists(path)) throw InputError(std::format("{} does not exist", path.string()));
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string extension_of(const fs::path& file) { return ascii_lower(file.extension()); }

std::string split_named(const fs::path& name) {
  const std::string stem = ascii_lower(name.begin()->stem());
  if (stem == "train" || stem == "training") return "training";
  if (stem == "test" || stem == "testing") return "testing";
  for (const char* develop : {"dev", "devel", "develop", "development", "val", "valid", "validation"}) {
    if (stem == develop) return "develop";
  }
  return "";
}

}  // namespace kdlab

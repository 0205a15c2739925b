#include "datasets/documents.h"

#include <algorithm>
#include <format>
#include <optional>

#include "datasets/formats/brat.h"
#include "datasets/formats/conll.h"
#include "datasets/formats/jsonl.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

std::string ascii_lower(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name;
}

/// Nothing for a file that holds no annotations of its own. `alone` says that the user named this very file.
std::optional<Format> format_of(const fs::path& file, bool alone) {
  const std::string extension = extension_of(file);
  if (extension == ".jsonl") return Format::jsonl;
  if (extension == ".conll" || extension == ".iob" || extension == ".bio" || extension == ".tsv")
    return Format::conll;
  if (extension == ".txt") {
    if (fs::exists(annotation_file(file))) return Format::brat;
    if (!split_named(file.filename()).empty()) return Format::conll;  // CoNLL corpora come as train.txt
    throw InputError(
        std::format("{}: expected {} beside it. Create an empty one if the text has no annotations; "
                    "name a CoNLL file .conll",
                    file.string(), annotation_file(file).filename().string()));
  }
  if (extension == ".ann" && !fs::exists(fs::path(file).replace_extension(".txt"))) {
    throw InputError(std::format("{}: expected {}.txt beside it", file.string(), file.stem().string()));
  }
  const bool unread_split = !split_named(file.filename()).empty() &&
                            (extension == ".json" || extension == ".csv" || extension == ".conllu");
  if (!alone && !unread_split) return std::nullopt;
  throw InputError(std::format(
      "{}: expected a folder, or a .txt, .ann, .conll, .iob, .bio, .tsv or .jsonl file", file.string()));
}

std::vector<Sentences> read_documents(const fs::path& file, Format format, SentenceSplit split,
                                      Problems& problems) {
  if (format == Format::conll) return parse_conll(read_text(file), file.native(), problems);
  std::vector<Sentences> documents;
  if (format == Format::brat) {
    documents.push_back(
        without_places(brat_sentences(load_brat(file, problems), split, Reading::strict, file, problems)));
  } else {
    for (Sentence& sentence : parse_jsonl(read_text(file), file.native(), problems)) {
      documents.emplace_back().push_back(std::move(sentence));
    }
  }
  return documents;
}

}  // namespace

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

std::vector<AnnotatedFile> read_annotated(const fs::path& path, SentenceSplit split, Problems& problems) {
  const bool alone = !fs::is_directory(path);
  const std::size_t earlier = problems.messages.size();
  std::vector<AnnotatedFile> files;
  for (fs::path& file : files_under(path)) {
    if (alone && file.extension() == ".ann") file.replace_extension(".txt");
    problems.attempt([&] {
      if (const auto format = format_of(file, alone)) {
        auto documents = read_documents(file, *format, split, problems);
        files.push_back(
            {file, alone ? file.filename() : file.lexically_relative(path), *format, std::move(documents)});
      }
    });
  }
  if (files.empty() && problems.messages.size() == earlier) {
    throw InputError(
        std::format("{} holds no .txt and .ann pairs, .conll files or .jsonl files", path.string()));
  }
  return files;
}

void append_documents(Sentences& sentences, std::vector<Sentences> documents) {
  for (Sentences& document : documents) std::ranges::move(document, std::back_inserter(sentences));
}

}  // namespace kdlab

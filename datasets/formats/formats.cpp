#include "datasets/formats/formats.h"

#include <algorithm>
#include <format>
#include <fstream>

#include "datasets/formats/bionlp.h"
#include "datasets/formats/brat.h"
#include "datasets/formats/conll.h"
#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/jsonl.h"
#include "datasets/formats/offsets.h"
#include "datasets/formats/pubtator.h"
#include "datasets/io/input_error.h"
#include "datasets/split_names.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

template <auto parse>
Documents read_records(const fs::path& file, const ReadOptions& options, Problems& problems) {
  if constexpr (std::is_invocable_v<decltype(parse), std::string, std::string, Problems&>) {
    return parse(read_text(file), file.native(), problems);
  } else {
    return parse(read_text(file), file.native(), problems, options);
  }
}

template <auto read>
Documents read_standoff(const fs::path& file, const ReadOptions& /*options*/, Problems& problems) {
  return {read(file, problems)};
}

std::string write_jsonl(const Documents& documents, Problems& /*losses*/) {
  std::string lines;
  for (const Document& document : documents) lines += to_jsonl(document);
  return lines;
}

/// The one list of formats.
constexpr Format format_table[] = {
    {"brat", ".txt", false, read_standoff<read_brat>},
    {"bionlp", ".txt", false, read_standoff<read_bionlp>},
    {"conll", ".conll", true, read_records<parse_conll>, nullptr, to_conll},
    {"pubtator", ".txt", true, read_records<parse_pubtator>},
    {"jsonl", ".jsonl", true, read_records<parse_jsonl>, claims_jsonl, write_jsonl},
    {"label-studio", ".json", true, read_records<label_studio::parse>, label_studio::claims,
     label_studio::write},
    {"dygie", ".json", true, read_records<dygie::parse>, dygie::claims, dygie::write},
    {"prodigy", ".jsonl", true, read_records<prodigy::parse>, prodigy::claims},
    {"spert", ".json", true, read_records<spert::parse>, spert::claims, spert::write},
    {"doccano", ".jsonl", true, read_records<doccano::parse>, doccano::claims},
    {"token-tags", ".jsonl", true, read_records<token_tags::parse>, token_tags::claims},
};

bool has_column_extension(const fs::path& file) {
  static const std::set<std::string> usual{".conll", ".conllu", ".iob",  ".iob2",
                                           ".bio",   ".bioes",  ".bmes", ".tsv"};
  return usual.contains(extension_of(file));
}

/// The first record that a format claims decides, since one without annotations fits several.
const Format* json_format_of(const fs::path& file) {
  const Format *claimant = nullptr, *unannotated = nullptr;
  const std::string text = read_text(file);
  Problems left_to_the_reader;
  json_records::each_record(text, "", left_to_the_reader, [&](const auto& record, std::size_t) {
    const auto found =
        std::ranges::find_if(format_table, [&](const Format& f) { return f.claims && f.claims(record); });
    if (found != std::end(format_table)) claimant = found;
    if (json_records::first_item(record, {"tokens", "words"}).is_string())
      unannotated = format_named("token-tags");
    if (record.contains("data") && record["data"].contains("text"))
      unannotated = format_named("label-studio");
    if (record.contains("text") && record["text"].is_string()) unannotated = format_named("jsonl");
    return claimant == nullptr;
  });
  // Where the syntax is at fault, a reader can say so.
  if (claimant == nullptr && unannotated == nullptr && !left_to_the_reader.messages.empty() &&
      (has_corpus_extension(file) || !nlohmann::json::accept(text)))
    return format_named("jsonl");
  return claimant != nullptr ? claimant : unannotated;
}

/// The file's first whole lines.
std::string start_of_file(const fs::path& file) {
  std::string start(1 << 16, 0);
  std::ifstream stream(file, std::ios::binary);
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  if (const std::size_t end = start.rfind('\n'); !stream.eof() && end != start.npos) start.resize(end);
  return start.find('\0') == start.npos ? start : "";
}

}  // namespace

std::span<const Format> formats() { return format_table; }

std::string format_names() {
  std::string names;
  for (const Format& format : formats()) names += std::format("{}{}", names.empty() ? "" : ", ", format.name);
  return names;
}

std::string unknown_format(std::string_view file) {
  return std::format("{} is not in a format that kdlab reads ({})", file, format_names());
}

const Format* format_named(std::string_view name) {
  const auto found = std::ranges::find(format_table, name, &Format::name);
  if (found != std::end(format_table)) return found;
  throw InputError(std::format("the format must be one of {}, not {}", format_names(), excerpt(name)));
}

const Format& writable_format(std::string_view name) {
  std::string names;
  for (const Format& format : formats()) {
    if (format.write == nullptr && format.name != "brat") continue;
    if (format.name == name) return format;
    names += std::format("{}{}", names.empty() ? "" : ", ", format.name);
  }
  throw InputError(std::format("the format to write must be one of {}, not {}", names, excerpt(name)));
}

bool has_corpus_extension(const fs::path& file) {
  return has_column_extension(file) || extension_of(file) == ".jsonl";
}

const Format* format_of(const fs::path& file, const ReadOptions& options) {
  const std::string extension = extension_of(file);
  if (!fs::is_regular_file(file) && !has_corpus_extension(file)) return nullptr;
  const Format* named = options.format.empty() ? nullptr : format_named(options.format);
  if (extension == ".txt" && (named == nullptr || !named->holds_records)) {
    if (fs::exists(annotation_file(file)) && options.format != "bionlp") return format_named("brat");
    if (has_bionlp_files(file) && options.format != "brat") return format_named("bionlp");
  }
  if (named != nullptr) return named->holds_records ? named : nullptr;
  if (has_column_extension(file)) return format_named("conll");
  if (extension == ".jsonl" && (!fs::is_regular_file(file) || fs::is_empty(file)))
    return format_named("jsonl");
  if (extension == ".jsonl" || extension == ".json" || extension == ".ndjson") return json_format_of(file);
  const std::string start = start_of_file(file);
  if (looks_like_pubtator(start)) return format_named("pubtator");
  if (start.starts_with("{\"") || start.starts_with("[{\"")) return json_format_of(file);
  return looks_like_conll(start) ? format_named("conll") : nullptr;
}

AnnotatedFile read_file_as(const Format& format, const fs::path& path, const fs::path& name,
                           Problems& problems, const ReadOptions& options) {
  std::vector<std::string>& faults = problems.messages;
  const std::size_t earlier = faults.size();
  AnnotatedFile file{path, name, &format, format.read(path, options, problems)};
  if (const std::size_t count = faults.size() - earlier; count > 0 && file.documents.empty()) {
    const std::string first = faults[earlier];
    faults.resize(earlier);
    throw InputError(std::format("{}. Nothing in this file is valid as {}; the formats are {}", first,
                                 format.name, format_names()));
  } else if (count > 0 && options.skip_invalid) {
    std::move(faults.begin() + earlier, faults.end(), std::back_inserter(problems.skipped));
    faults.resize(earlier);
  } else if (count > 0) {
    problems.advice = "--skip-invalid (data.skip_invalid) skips and counts invalid lines and records";
  }
  const std::string stem = stem_of(name);
  for (std::size_t number = 1; Document& document : file.documents) {
    // A list of records may be all on one line.
    number = std::max(number, document.line);
    if (document.name.empty())
      document.name = file.documents.size() == 1 ? stem : std::format("{}:{}", stem, number);
    ++number;
  }
  return file;
}

Documents documents_of(std::vector<AnnotatedFile> files) {
  Documents documents;
  for (AnnotatedFile& file : files) {
    if (documents.empty()) {
      documents = std::move(file.documents);
    } else {
      std::ranges::move(std::exchange(file.documents, {}), std::back_inserter(documents));
    }
  }
  std::erase_if(documents,
                [](const Document& document) { return std::ranges::all_of(document.text, is_space); });
  std::ranges::for_each(documents, drop_carriage_returns);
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

std::string extension_of(const fs::path& file) { return ascii_lower(file.extension().native()); }

std::string stem_of(const fs::path& name) {
  return split_mentioned(name.extension()).empty() ? fs::path(name).replace_extension() : name;
}

}  // namespace kdlab

#include "framework/predict/output_folder.h"

#include <format>
#include <fstream>

#include "datasets/formats/brat_labels.h"
#include "datasets/io/file_hash.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* notes_name = ".kdlab-predict";
constexpr std::string_view notes_format = "kdlab-predict 1";

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
  if (fs::exists(path_) && !fs::is_directory(path_)) throw InputError(path_.string() + " is not a folder");
  if (fs::exists(path_ / notes_name)) {
    const std::string text = read_file(path_ / notes_name);
    for (const std::string_view line : split_lines(text)) notes_.emplace(line);
  }
  if (!notes_.empty() && !notes_.contains(notes_format)) {
    throw InputError(std::format("{} is damaged or from a newer kdlab", (path_ / notes_name).string()));
  }
  note(std::string(notes_format));
}

bool OutputFolder::replaceable(const fs::path& file) const {
  if (!fs::exists(file)) return true;
  return fs::is_regular_file(file) &&
         (fs::is_empty(file) || notes_.contains(file_note(file, file_sha256(file))));
}

void OutputFolder::require_replaceable(const fs::path& file) const {
  if (replaceable(file)) return;
  throw InputError(
      std::format("will not overwrite {}: kdlab predict did not write it, or it was changed since; "
                  "choose another --out",
                  file.string()));
}

void OutputFolder::commit(const std::vector<PendingFile*>& files) {
  std::vector<PendingFile*> changed;
  for (PendingFile* file : files) {
    const std::string hash = file_sha256(file->flush());
    if (has_hash(file->path(), hash)) continue;  // and if it is the user's, it stays theirs
    require_replaceable(file->path());
    note(file_note(file->path(), hash));
    changed.push_back(file);
  }
  save_notes();  // first, so that no interruption leaves a file of ours unnoted
  for (PendingFile* file : changed) file->commit();
}

void OutputFolder::note_labels(const Document& document) {
  for (const Entity& entity : document.entities) note("entity " + entity.label);
  for (const Relation& relation : document.relations) note("relation " + relation.label);
}

void OutputFolder::write_annotation_conf() {
  const fs::path path = path_ / "annotation.conf";
  if (!replaceable(path)) return;
  const auto labels = [&](std::string_view kind) {
    std::vector<std::string> found;
    for (auto line = notes_.lower_bound(kind); line != notes_.end() && line->starts_with(kind); ++line) {
      found.push_back(to_brat_label(line->substr(kind.size())));
    }
    return found;
  };
  PendingFile file(path);
  file.append("[entities]\n");
  for (const std::string& label : labels("entity ")) file.append(label + '\n');
  file.append("\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n");
  for (const std::string& label : labels("relation ")) {
    file.append(std::format("{}\tArg1:<ENTITY>, Arg2:<ENTITY>{}\n", label,
                            label == same_as ? ", <REL-TYPE>:symmetric-transitive" : ""));
  }
  file.append("\n[events]\n\n[attributes]\n");
  commit({&file});
}

std::string OutputFolder::file_note(const fs::path& file, const std::string& hash) const {
  return std::format("file {} {}", file.lexically_relative(path_).string(), hash);
}

void OutputFolder::note(const std::string& line) {
  if (notes_.insert(line).second) unsaved_ += line + '\n';
}

void OutputFolder::save_notes() {
  std::ofstream out(path_ / notes_name, std::ios::app);
  if (!(out << unsaved_ << std::flush))
    throw std::runtime_error("cannot write " + (path_ / notes_name).string());
  unsaved_.clear();
}

}  // namespace kdlab

#pragma once

#include <set>

#include "datasets/document.h"
#include "datasets/io/files.h"

namespace kdlab {

/// A folder of predictions. It notes the hash of each file it writes in .kdlab-predict, and replaces no file
/// that is not so noted: neither somebody's own annotations nor predictions that have since been corrected.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  /// Throws InputError unless the file is absent, empty, or as it was written here.
  void require_replaceable(const std::filesystem::path& file) const;
  /// Puts files in place, or none if one would replace what it must not.
  void commit(const std::vector<PendingFile*>& files);

  void note_labels(const Document& document);
  /// Declares every label predicted into this folder so far to brat, unless annotation.conf is the user's
  /// own.
  void write_annotation_conf();

 private:
  bool replaceable(const std::filesystem::path& file) const;
  std::string file_note(const std::filesystem::path& file, const std::string& hash) const;
  void note(const std::string& line);
  void save_notes();

  std::filesystem::path path_;
  std::set<std::string, std::less<>> notes_;  // "file NAME HASH", "entity LABEL", "relation LABEL"
  std::string unsaved_;
};

}  // namespace kdlab

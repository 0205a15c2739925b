#pragma once

#include <filesystem>
#include <string>

#include "framework/download/http.h"

namespace kdlab {

/// One commit of a model on the Hugging Face hub, kept in the cache that Python's huggingface_hub uses.
/// The hub is asked only for what the cache lacks, so a cached branch stays at its commit.
class HubModel {
 public:
  HubModel(std::string name, const std::string& revision);

  const std::string& commit() const { return commit_; }
  /// Where fetch() puts the files.
  std::filesystem::path snapshot() const { return folder_ / "snapshots" / commit_; }
  /// Makes sure that the snapshot has the file. False if the model has none of that name.
  bool fetch(const std::string& file) const;

 private:
  HttpRequest request(const std::string& revision, const std::string& file) const;

  std::string name_;
  std::filesystem::path folder_;
  std::string commit_;
};

}  // namespace kdlab

#include <format>
#include <iostream>
#include <utility>

#include "datasets/io/file_hash.h"
#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/environment.h"
#include "framework/download/official_corpus.h"
#include "framework/download/sources.h"
#include "framework/download/verified.h"

namespace kdlab {
namespace {

std::filesystem::path download_official_corpus() {
  const std::filesystem::path folder = user_cache() / "kdlab/ehealthkd-2021";
  const std::string url = first_variable({"KDLAB_CORPUS_URL"}, official_corpus_url);
  bool announced = false;
  try {
    for (const auto& [hash, file] : official_corpus_files) {
      if (has_hash(folder / file, hash)) continue;
      if (!std::exchange(announced, true)) std::cerr << "Downloading the eHealth-KD 2021 corpus\n";
      download_verified({std::format("{}/{}", url, file)}, folder / file, hash, folder.string() + ".lock");
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::format(
        "{}\nTo use a copy of the corpus instead, set KDLAB_CORPUS to the folder with ref/ and eval/.",
        error.what()));
  }
  return folder;
}

}  // namespace

std::filesystem::path fetch_corpus(const DataConfig& config) {
  if (config.corpus == "sample") return bundled("sample");
  if (config.corpus != "ehealthkd-2021") {
    if (std::filesystem::exists(config.corpus)) return std::filesystem::absolute(config.corpus);
    throw InputError(std::format(
        "the corpus '{}' does not exist; give a folder, a file, ehealthkd-2021 or sample", config.corpus));
  }
  if (first_variable({"KDLAB_CORPUS"}).empty()) return download_official_corpus();
  const std::filesystem::path copy = path_variable({"KDLAB_CORPUS"}, "");
  if (!std::filesystem::is_directory(copy / "ref") || !std::filesystem::is_directory(copy / "eval")) {
    throw InputError(
        std::format("KDLAB_CORPUS is {}, which is not a folder with ref/ and eval/", copy.string()));
  }
  return copy;
}

}  // namespace kdlab

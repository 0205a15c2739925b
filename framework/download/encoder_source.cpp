#include <algorithm>
#include <array>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include <vector>

#include "datasets/io/file_hash.h"
#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/config/encoder_options.h"
#include "framework/download/hub.h"
#include "framework/download/sources.h"
#include "framework/tokenize/files.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;
using FileNames = std::vector<std::string>;

/// Best first. An index lists the shards that hold the tensors.
constexpr std::array weight_files{"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                  "pytorch_model.bin.index.json"};

/// What `read` makes of a JSON file. Any fault is an InputError that names the file.
auto read_json(const fs::path& file, auto read) {
  const std::string text = read_file(file);
  try {
    return read(nlohmann::json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(std::format("{}: {}", file.string(), error.what()));
  }
}

/// Refuses a model that kdlab cannot train.
EncoderFamily read_family(const fs::path& folder) {
  return read_json(folder / "config.json", pretrained_family);
}

std::set<std::string> shards_in(const nlohmann::json& index) {
  std::set<std::string> shards;
  for (const std::string shard : index.at("weight_map")) {
    if (shard.empty() || shard.find('/') != std::string::npos) {
      throw InputError(std::format("the shard '{}' is not a file beside it", shard));
    }
    shards.insert(shard);
  }
  return shards;
}

/// Collects the files of an encoder, in a folder of the user's or in the hub's cache.
class EncoderGatherer {
 public:
  /// `download` puts a file into `folder`, or returns false if there is none.
  EncoderGatherer(std::string model, fs::path folder, std::function<bool(const std::string&)> download)
      : model_(std::move(model)), folder_(std::move(folder)), download_(std::move(download)) {}

  /// The names of the files that make up the encoder. The weights come last, so that a refusal precedes them.
  FileNames gather(bool with_weights) const {
    require("config.json");
    read_family(folder_);
    gather_tokenizer();
    FileNames files{"config.json"};
    for (const char* file : tokenizer_setting_files) files.emplace_back(file);
    files.emplace_back(first_present(vocabulary_files));
    if (files.back() == "vocab.json") files.emplace_back("merges.txt");
    if (with_weights) std::ranges::move(gather_weights(), std::back_inserter(files));
    std::erase_if(files, [&](const std::string& file) { return !has(file); });
    return files;
  }

 private:
  using Choices = std::span<const char* const>;

  bool has(const std::string& file) const { return fs::exists(folder_ / file); }
  bool obtain(const std::string& file) const { return has(file) || download_(file); }
  void require(const std::string& file) const {
    if (!obtain(file)) throw InputError(std::format("the encoder '{}' has no {}", model_, file));
  }

  std::string first_present(Choices files) const {
    const auto found = std::ranges::find_if(files, [&](const char* file) { return has(file); });
    return found == files.end() ? "" : *found;
  }

  /// One of the files: the best that is there already, else the best that can be downloaded.
  std::string require_one(Choices files, std::string_view lack) const {
    if (first_present(files).empty() && std::ranges::none_of(files, download_)) {
      throw InputError(std::format("the encoder '{}' has {}", model_, lack));
    }
    return first_present(files);
  }

  /// The settings come before the vocabulary, so a cache that has a vocabulary needs no request for them.
  void gather_tokenizer() const {
    const std::string cached = first_present(vocabulary_files);
    if (cached.empty()) {
      for (const char* file : tokenizer_setting_files) obtain(file);
    } else if (!has("sentencepiece.bpe.model")) {
      obtain(
          "tokenizer_config.json");  // another program may have left it out, and it says whether case is kept
    }
    if (require_one(vocabulary_files, no_vocabulary) == "vocab.json") require("merges.txt");
  }

  FileNames gather_weights() const {
    FileNames files{
        require_one(weight_files, "no model.safetensors or pytorch_model.bin, whole or in shards")};
    if (!files[0].ends_with(".index.json")) return files;
    for (const std::string& shard : read_json(folder_ / files[0], shards_in))
      require(files.emplace_back(shard));
    return files;
  }

  std::string model_;
  fs::path folder_;
  std::function<bool(const std::string&)> download_;
};

/// The files by which release 0.1 identified a folder, or none if it refused the folder. Stored runs have
/// that hash in their ids.
FileNames files_hashed_by_first_release(const fs::path& folder, bool with_weights) {
  const std::string type = read_family(folder).model_type;
  if (type != "bert" && type != "xlm-roberta") return {};
  FileNames files{"config.json", type == "bert" ? "vocab.txt" : "sentencepiece.bpe.model"};
  if (type == "bert" && fs::exists(folder / "tokenizer_config.json"))
    files.emplace_back("tokenizer_config.json");
  if (with_weights) files.emplace_back("model.safetensors");
  return std::ranges::all_of(files, [&](auto& file) { return fs::exists(folder / file); }) ? files
                                                                                           : FileNames();
}

EncoderFiles local_encoder(const std::string& model, const fs::path& folder, bool random) {
  const FileNames files =
      EncoderGatherer(model, folder, [](const std::string&) { return false; }).gather(!random);
  const FileNames earlier = files_hashed_by_first_release(folder, !random);
  std::string hashes;
  for (const std::string& file : earlier.empty() ? files : earlier) hashes += file_sha256(folder / file);
  return {folder, sha256(hashes), random};
}

}  // namespace

EncoderFiles fetch_encoder(const EncoderConfig& config) {
  if (config.model == "tiny-random") return local_encoder(config.model, bundled(config.model), true);
  if (fs::is_directory(config.model)) return local_encoder(config.model, fs::absolute(config.model), false);
  const HubModel hub(config.model, config.revision);
  EncoderGatherer(config.model, hub.snapshot(), [&](const std::string& file) {
    return hub.fetch(file);
  }).gather(true);
  return {hub.snapshot(), hub.commit()};
}

}  // namespace kdlab

#include <format>
#include <functional>
#include <nlohmann/json.hpp>

#include "datasets/io/file_hash.h"
#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/hub.h"
#include "framework/download/sources.h"

namespace kdlab {
namespace {

std::string model_type(const std::filesystem::path& config) {
  try {
    return nlohmann::json::parse(read_file(config)).at("model_type");
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::format("{}: {}", config.string(), error.what()));
  }
}

/// Obtains each file that the encoder needs, the weights last so that a refusal comes before them.
/// `obtain` puts a file into `folder`, or returns false if there is none.
void gather_encoder(const std::string& model, const std::filesystem::path& folder, bool with_weights,
                    const std::function<bool(const std::string&)>& obtain) {
  const auto require = [&](const std::string& file) {
    if (!obtain(file)) throw InputError(std::format("the encoder '{}' has no {}", model, file));
  };
  require("config.json");
  const std::string type = model_type(folder / "config.json");
  if (type == "xlm-roberta") {
    require("sentencepiece.bpe.model");
  } else if (type == "bert") {
    require("vocab.txt");
    obtain("tokenizer_config.json");
  } else {
    throw InputError(std::format(
        "the encoder '{}' has the architecture '{}'; kdlab supports xlm-roberta and bert", model, type));
  }
  if (with_weights) require("model.safetensors");
}

}  // namespace

EncoderFiles fetch_encoder(const EncoderConfig& config) {
  const bool random = config.model == "tiny-random";
  if (random || std::filesystem::is_directory(config.model)) {
    const auto folder = random ? bundled(config.model) : std::filesystem::absolute(config.model);
    std::string hashes;
    gather_encoder(config.model, folder, !random, [&](const std::string& file) {
      if (!std::filesystem::exists(folder / file)) return false;
      hashes += file_sha256(folder / file);
      return true;
    });
    return {folder, sha256(hashes), random};
  }
  const HubModel hub(config.model, config.revision);
  gather_encoder(config.model, hub.snapshot(), true,
                 [&](const std::string& file) { return hub.fetch(file); });
  return {hub.snapshot(), hub.commit()};
}

}  // namespace kdlab

#include "framework/models/transformers_files.h"

#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "framework/encoder/architecture.h"
#include "framework/tokenize/tokenizer.h"

namespace kdlab {

void write_transformers_files(const std::filesystem::path& folder, const std::filesystem::path& source,
                              const Task& task) {
  for (const auto& file : tokenizer_files(source)) write_file(folder / file.filename(), read_file(file));

  const Architecture architecture = read_architecture(source);
  int vocabulary = architecture.vocabulary;
  nlohmann::json markers;
  for (const Marker& marker : task.markers()) markers[marker.name] = vocabulary++;
  if (!markers.empty()) write_file(folder / "added_tokens.json", markers.dump(2) + '\n');

  auto config = nlohmann::json::parse(read_file(source / "config.json"));
  config["architectures"] = {architecture.tagger_class};
  config["vocab_size"] = vocabulary;
  config["id2label"] = config["label2id"] = nlohmann::json::object();
  for (int id = 0; const std::string& label : task.labels()) {
    config["id2label"][std::to_string(id)] = label;
    config["label2id"][label] = id++;
  }
  for (const char* stale : {"torch_dtype", "dtype", "num_labels", "_num_labels"}) config.erase(stale);
  write_file(folder / "config.json", config.dump(2) + '\n');
}

}  // namespace kdlab

#include "framework/models/transformers_files.h"

#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "framework/encoder/architecture.h"
#include "framework/models/heads/token_classifier.h"
#include "framework/tokenize/tokenizer.h"

namespace kdlab {

void write_transformers_files(const std::filesystem::path& folder, const std::filesystem::path& source,
                              const Head& head, const std::vector<Marker>& new_markers) {
  const Architecture architecture = read_architecture(source);
  std::vector<std::string> markers;
  markers.reserve(new_markers.size());
  for (const Marker& marker : new_markers) markers.push_back(marker.name);
  save_tokenizer(folder, source, markers, architecture.vocabulary);

  auto config = nlohmann::json::parse(read_file(source / "config.json"));
  for (const char* stale :
       {"torch_dtype", "dtype", "num_labels", "_num_labels", "id2label", "label2id", "tokenizer_class"}) {
    config.erase(stale);
  }
  config["vocab_size"] = architecture.vocabulary + markers.size();
  if (dynamic_cast<const TokenClassifier*>(&head)) {
    config["architectures"] = {architecture.tagger_class};
    for (int id = 0; const std::string& label : head.labels()) {
      config["id2label"][std::to_string(id)] = label;
      config["label2id"][label] = id++;
    }
  } else {  // Transformers has no such head, and loads the bare encoder: BertModel, for one
    const std::string& tagger = architecture.tagger_class;
    config["architectures"] = {tagger.substr(0, tagger.rfind("ForTokenClassification")) + "Model"};
  }
  write_file(folder / "config.json", config.dump(2) + '\n');
}

}  // namespace kdlab

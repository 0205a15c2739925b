// The prediction that tools/bench times, done by the product's own network.

#include <iostream>

#include "datasets/io/files.h"
#include "framework/models/neural_model.h"
#include "tools/benchmark/workload.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

/// Steps through the batches of each part that standard input names.
void predict_parts(const po::variables_map& values) {
  const Workload workload = nlohmann::json::parse(read_file(values["workload"].as<std::string>()));
  const Compute compute =
      set_up_compute({.device = "cpu", .prediction = values["precision"].as<std::string>()});
  Network network({.labeller = "pair-markers", .types = workload.relation_types},
                  EncoderFiles{values["encoder"].as<std::string>()}, compute);
  network.open({}, {});  // adds the markers
  network.prepare_prediction(compute.prediction, Matrices::free);
  for (std::string part; std::cin >> part; std::cout << "done\n" << std::flush) {
    for (const Examples& batch : workload.parts.at(part)) network.probabilities(batch);
  }
}

void predict_first(const po::variables_map& values) {
  const Compute compute = set_up_compute({.device = "cpu"});
  Network network({.labeller = "iob", .types = {"Concept"}},
                  EncoderFiles{values["encoder"].as<std::string>()}, compute);
  network.prepare_prediction(compute.prediction, Matrices::free);
  Documents sentences{{.text = decode_utf8(values["text"].as<std::string>())}};
  network.annotate(sentences, {});
  std::cout << sentences[0].entities.size() << " entities\n";
}

const Registration predict_command({
    .name = "predict",
    .usage = "ENCODER WORKLOAD --precision P",
    .summary = "Predict each part of the workload that standard input names",
    .example = "echo entities-0 | kdlab-benchmark predict FOLDER workload.json --precision bf16",
    .declare =
        [](Options& options) {
          for (const char* name : {"encoder", "workload"}) options.positional(name);
          options.named.add_options()("precision", po::value<std::string>()->required(),
                                      "fp32, bf16, int16 or int8");
        },
    .run = predict_parts,
});

const Registration first_command({
    .name = "first",
    .usage = "ENCODER TEXT",
    .summary = "Load the encoder and tag one sentence",
    .example = "kdlab-benchmark first FOLDER 'Asthma is common.'",
    .declare =
        [](Options& options) {
          for (const char* name : {"encoder", "text"}) options.positional(name);
        },
    .run = predict_first,
});

}  // namespace
}  // namespace kdlab

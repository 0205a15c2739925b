// The work that tools/bench times, done by the product's own network and optimiser.

#include <iostream>

#include "datasets/io/files.h"
#include "framework/models/neural_model.h"
#include "framework/training/optimiser.h"
#include "tools/benchmark/workload.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

/// Steps through the batches of each part that standard input names.
void serve(const Workload& workload, const std::function<void(const Examples&)>& step) {
  for (std::string part; std::cin >> part; std::cout << "done\n" << std::flush) {
    for (const Examples& batch : workload.parts.at(part)) step(batch);
  }
}

void work(const po::variables_map& values) {
  const bool trains = values["job"].as<std::string>() == "train";
  const Workload workload = nlohmann::json::parse(read_file(values["workload"].as<std::string>()));
  ComputeConfig asked{.device = "cpu"};
  (trains ? asked.precision : asked.prediction) = values["precision"].as<std::string>();
  const Compute compute = set_up_compute(asked);
  Network network({.labeller = "pair-markers", .types = workload.relation_types},
                  EncoderFiles{values["encoder"].as<std::string>()}, compute);
  const TrainingConfig config;
  if (!trains) {
    network.open({}, config);  // adds the markers
    network.prepare_prediction(compute.prediction);
    serve(workload, [&](const Examples& batch) { network.probabilities(batch); });
    return;
  }
  Optimiser optimiser(network.open({{.pieces = workload.vocabulary}}, config), config, compute);
  network.prepare_training(config.dropout);
  int steps = 0;
  serve(workload, [&](const Examples& batch) {
    std::vector<const Example*> examples;
    for (const Example& example : batch) examples.push_back(&example);
    optimiser.step(network.loss(examples), ++steps, 1);
    if (optimiser.diverged()) throw std::runtime_error("training diverged, so its steps are skipped");
  });
}

void predict_first(const po::variables_map& values) {
  const Compute compute = set_up_compute({.device = "cpu"});
  Network network({.labeller = "iob", .types = {"Concept"}},
                  EncoderFiles{values["encoder"].as<std::string>()}, compute);
  network.prepare_prediction(compute.prediction);
  Documents sentences{{.text = decode_utf8(values["text"].as<std::string>())}};
  annotate(network, sentences, {});
  std::cout << sentences[0].entities.size() << " entities\n";
}

const Registration work_command({
    .name = "work",
    .usage = "train|predict ENCODER WORKLOAD --precision P",
    .summary = "Work through each part of the workload that standard input names",
    .example = "echo entities | kdlab-benchmark work train FOLDER workload.json --precision bf16",
    .declare =
        [](Options& options) {
          for (const char* name : {"job", "encoder", "workload"}) options.positional(name);
          options.named.add_options()("precision", po::value<std::string>()->required(),
                                      "fp32, bf16 or int8");
        },
    .run = work,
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

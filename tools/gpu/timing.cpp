#include "tools/gpu/timing.h"

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <sstream>

#include "framework/training/optimiser.h"
#include "tools/gpu/random_network.h"

namespace kdlab {
namespace {

using Batches = std::vector<std::vector<const Example*>>;

Examples read_sentences(const std::string& path) {
  Examples examples;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream ids(line);
    examples.push_back(example_of({std::istream_iterator<int>(ids), {}}, HeadKind::tags));
  }
  if (examples.empty()) throw std::runtime_error("no sentences in " + path);
  return examples;
}

/// `work` must end by waiting for the device.
void time_requests(const std::function<void(const Batches&)>& work) {
  std::string path;
  for (int size = 0; std::getline(std::cin >> size >> std::ws, path);) {
    const Examples examples = read_sentences(path);
    const auto start = std::chrono::steady_clock::now();
    work(batches_of(examples, size));
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n'
              << std::flush;
  }
}

}  // namespace

void serve_timings(const Architecture& architecture, int pieces_in_use, bool trains) {
  const Compute compute = compute_under_test(Precision::bf16);
  at::manual_seed(1);
  RandomNetwork network(architecture, random_weights(architecture), HeadKind::tags,
                        trains ? pieces_in_use : 0, compute);
  if (trains) {
    const TrainingConfig config;
    Optimiser optimiser(network.parameters(), config, compute);
    network.prepare_training(config.dropout);
    int steps = 0;
    time_requests([&](const Batches& batches) {
      for (const auto& batch : batches) {
        at::manual_seed(++steps);
        optimiser.step(network.loss(batch), steps, 1);
      }
      if (optimiser.diverged()) throw std::runtime_error("training diverged");
    });
  } else {
    network.prepare_prediction();
    const c10::NoGradGuard no_grad;
    time_requests([&](const Batches& batches) {
      std::vector<Tensor> parts;
      for (const auto& batch : batches) parts.push_back(network.logits(network.encode(batch)).softmax(1));
      if (!at::cat(parts).cpu().sum().isfinite().item<bool>())
        throw std::runtime_error("a prediction is not finite");
    });
  }
}

}  // namespace kdlab

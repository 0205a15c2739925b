// How much work each step of a run is, so that tools/bench can turn its steps into tokens.

#include <iostream>

#include "datasets/io/input_error.h"
#include "framework/config/experiment.h"
#include "framework/training/plan.h"
#include "framework/training/schedule.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

void print_steps(const po::variables_map& values) {
  const Config config = load_experiment(values["config"].as<std::string>()).config;
  const Corpus corpus = load_corpus(fetch_corpus(config.data), config.data);
  const EncoderFiles encoder = fetch_encoder(config.encoder);
  for (const TrainingJob& job : plan_labellers(config, corpus, encoder, {}, {})) {
    if (job.card.labeller == "dictionary") continue;
    if (job.config.reordered_copies > 0) throw InputError("reordered copies are not counted");
    const Network network(job.card, encoder, {});  // `job.start` may name a model that is yet to be trained
    const Examples examples = training_examples(network, job.training).examples;
    Schedule schedule(job.config, examples, network.head().optional_share(), job.seed);
    for (int step = 0; step < schedule.steps(); ++step) {
      int rows = 0;
      for (const Example* example : schedule.batch(step)) rows += example->rows();
      std::cout << rows << '\n';
    }
  }
}

const Registration steps_command({
    .name = "steps",
    .usage = "CONFIG",
    .summary = "Print the number of tokens in each training step of a config",
    .example = "kdlab-benchmark steps paper",
    .declare = [](Options& options) { options.positional("config"); },
    .run = print_steps,
});

}  // namespace
}  // namespace kdlab

#include "tools/benchmark/workload.h"

#include <format>
#include <iostream>
#include <random>
#include <set>

#include "datasets/io/input_error.h"
#include "framework/models/labellers.h"
#include "framework/models/neural_model.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

/// Batches from evenly spaced positions among the examples sorted by length: the least padding that a peer
/// can get. Each round has other examples, of nearly the same lengths.
std::vector<Examples> grouped_batches(Examples examples, int count, int size, int round) {
  const int64_t room = std::ssize(examples) - size;
  if (room < 2 * count * round) throw InputError("the corpus is too small for so many batches");
  std::ranges::shuffle(examples, std::mt19937(round));
  std::ranges::stable_sort(examples, {}, [](const Example& example) { return example.pieces.size(); });
  std::vector<Examples> batches;
  for (int i = 0; i < count; ++i) {
    const auto first = examples.begin() + room * (2 * i + 1) / (2 * count) + round;
    batches.emplace_back(first, first + size);
  }
  return batches;
}

void print_workload(const po::variables_map& values) {
  const DataConfig data{.corpus = values["corpus"].as<std::string>()};
  Documents training = split_sentences(load_corpus(fetch_corpus(data), data).training);
  for (Document& sentence : training)
    std::erase_if(sentence.relations, std::mem_fn(&Relation::leaves_document));
  std::set<std::string> entities, relations;
  for (const Document& sentence : training) {
    for (const Entity& entity : sentence.entities) entities.insert(entity.label);
    for (const Relation& relation : sentence.relations) relations.insert(relation.label);
  }

  const EncoderFiles encoder{values["encoder"].as<std::string>()};
  const auto tokenizer = load_tokenizer(encoder.folder);
  const ModelCard entity_card{.labeller = "iob", .types = {entities.begin(), entities.end()}};
  const ModelCard relation_card{.labeller = "pair-markers", .types = {relations.begin(), relations.end()}};
  const auto head = make_pair_markers_head(relation_card, {.width = 1});
  Workload workload{.relation_types = relation_card.types,
                    .labels = static_cast<int>(head->labels().size()),
                    .markers = static_cast<int>(head->markers().size()),
                    .begin_id = tokenizer->begin_id(),
                    .end_id = tokenizer->end_id()};
  for (const auto& [part, card] : {std::pair{"entities", entity_card}, {"relations", relation_card}}) {
    const Examples examples = training_examples(Network(card, encoder, {}), training).examples;
    for (int round = 0; round < values["rounds"].as<int>(); ++round) {
      workload.parts[std::format("{}-{}", part, round)] =
          grouped_batches(examples, values["batches"].as<int>(), values["batch-size"].as<int>(), round);
    }
  }
  std::cout << nlohmann::json(workload) << '\n';
}

const Registration workload_command({
    .name = "workload",
    .usage = "ENCODER --corpus CORPUS --batches N [--batch-size N] [--rounds N]",
    .summary = "Print batches of the paper's entity and relation examples as JSON",
    .example = "kdlab-benchmark workload FOLDER --corpus ehealthkd-2021 --batches 4",
    .declare =
        [](Options& options) {
          options.positional("encoder");
          options.named.add_options()("corpus", po::value<std::string>()->required(), "as data.corpus")(
              "batches", po::value<int>()->required(), "of each kind in a round")(
              "batch-size", po::value<int>()->default_value(TrainingConfig().batch_size), "in examples")(
              "rounds", po::value<int>()->default_value(1), "with batches of their own");
        },
    .run = print_workload,
});

}  // namespace
}  // namespace kdlab

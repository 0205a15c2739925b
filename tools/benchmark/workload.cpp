#include "tools/benchmark/workload.h"

#include <iostream>
#include <set>

#include "datasets/io/input_error.h"
#include "framework/models/labellers.h"
#include "framework/models/neural_model.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

/// Batches from evenly spaced positions among the examples sorted by length: the least padding that a peer
/// can get.
std::vector<Examples> grouped_batches(Examples examples, int count) {
  const int size = TrainingConfig().batch_size;
  if (examples.size() < size) throw InputError("the corpus does not fill a batch");
  std::ranges::stable_sort(examples, {}, [](const Example& example) { return example.pieces.size(); });
  std::vector<Examples> batches;
  for (int i = 0; i < count; ++i) {
    const auto first = examples.begin() + (std::ssize(examples) - size) * (2 * i + 1) / (2 * count);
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
  std::set<int> vocabulary;
  for (const auto& [part, card] : {std::pair{"entities", entity_card}, {"relations", relation_card}}) {
    Examples examples = training_examples(Network(card, encoder, {}), training).examples;
    for (const Example& example : examples) vocabulary.insert(example.pieces.begin(), example.pieces.end());
    workload.parts[part] = grouped_batches(std::move(examples), values["batches"].as<int>());
  }
  workload.vocabulary.assign(vocabulary.begin(), vocabulary.end());
  std::cout << nlohmann::json(workload) << '\n';
}

const Registration workload_command({
    .name = "workload",
    .usage = "ENCODER --corpus CORPUS --batches N",
    .summary = "Print batches of the paper's entity and relation examples as JSON",
    .example = "kdlab-benchmark workload FOLDER --corpus ehealthkd-2021 --batches 4",
    .declare =
        [](Options& options) {
          options.positional("encoder");
          options.named.add_options()("corpus", po::value<std::string>()->required(), "as data.corpus")(
              "batches", po::value<int>()->required(), "of each kind");
        },
    .run = print_workload,
});

}  // namespace
}  // namespace kdlab

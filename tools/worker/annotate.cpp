#include <iostream>

#include "datasets/io/input_error.h"
#include "framework/predict/requests.h"
#include "tools/worker/trained.h"

namespace kdlab {
namespace {

void run_worker_annotate(const po::variables_map& values) {
  const TrainedModel model = read_trained_model(values["model"].as<std::string>());
  Annotator annotator = annotator_of(model, values);
  Documents none;
  annotator.annotate(none, Task::end_to_end);  // loads the models, whose faults are not those of a text
  const bool finds_relations = model.finds(Task::relations);
  std::ios::sync_with_stdio(false);
  answer_requests(std::cin, std::cout, rules_option(values, model.sentence_rules),
                  [&](Documents& documents, Task task) {
                    if (task == Task::relations && !finds_relations) model.require_relations();
                    annotator.annotate(documents, task);
                  });
}

const Registration worker_annotate_command({
    .name = "annotate",
    .usage = "FOLDER [OPTION]...",
    .summary = "Answer lines of JSON with the model of a run's folder or an exported one",
    .example = "kdlab-worker annotate my-model",
    .declare = declare_annotate,
    .run = run_worker_annotate,
});

}  // namespace
}  // namespace kdlab

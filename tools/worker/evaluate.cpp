#include "framework/download/sources.h"
#include "tools/cli/print_scores.h"
#include "tools/worker/trained.h"

namespace kdlab {
namespace {

void run_worker_evaluate(const po::variables_map& values) {
  const TrainedModel model = read_trained_model(values["model"].as<std::string>());
  const std::string corpus = values["corpus"].as<std::string>();
  Documents gold = read_documents(
      std::filesystem::exists(corpus) ? std::filesystem::path(corpus) : fetch_corpus({.corpus = corpus}),
      reading_options(values));
  const SentenceRules rules = rules_option(values, model.sentence_rules);
  Problems problems;
  for (Document& document : gold) {
    cut_sentences(document, rules);
    check_limits(with_whole_entities(document), problems);
  }
  problems.throw_if_any();
  Labels symmetric = symmetric_option(values);
  symmetric.insert(model.symmetric.begin(), model.symmetric.end());

  const bool with_relations = model.finds(Task::relations) && has_relations(gold);
  Annotator annotator = annotator_of(model, values);
  std::vector<Predictions> answers;
  for (const EvaluationSet& set : evaluation_sets("testing", std::move(gold), with_relations, symmetric))
    answers.push_back(predictions_for(set, annotator.answer(set)));
  print_scores(answers, values["json"].as<bool>());
}

const Registration worker_evaluate_command({
    .name = "evaluate",
    .usage = "FOLDER CORPUS [OPTION]...",
    .summary = "Score the model of a run's folder, or an exported one, on a corpus",
    .example = "kdlab-worker evaluate results/runs/1a2b3c4d other-corpus",
    .declare = declare_evaluate,
    .run = run_worker_evaluate,
});

}  // namespace
}  // namespace kdlab

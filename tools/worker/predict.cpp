#include <unistd.h>

#include <format>
#include <iostream>

#include "datasets/io/input_error.h"
#include "framework/models/interrupt.h"
#include "framework/predict/prediction.h"
#include "framework/training/progress.h"
#include "tools/worker/trained.h"

namespace kdlab {
namespace {

/// On a terminal one line that is redrawn, elsewhere a line every ten seconds.
class PredictionProgress {
 public:
  explicit PredictionProgress(bool prints_results)
      : redraws_(isatty(STDERR_FILENO) && !(prints_results && isatty(STDOUT_FILENO))) {}
  ~PredictionProgress() {
    if (redraws_) std::cerr << "\r\33[K";
  }

  void show(const PredictionTotals& totals) {
    if (!redraws_ && since_shown_.seconds() < 10) return;
    since_shown_ = {};
    std::string line = std::format("{} sentences", totals.sentences);
    if (const double share = totals.share.value_or(0); share > 0) {
      line +=
          std::format(", {:.0f}%, {:.0f} s left", 100 * share, since_start_.seconds() * (1 - share) / share);
    }
    std::cerr << (redraws_ ? "\r\33[K" + line : line + '\n');
  }

 private:
  bool redraws_;
  Stopwatch since_start_, since_shown_;
};

PredictionTotals predict_with(Annotator annotator, const PredictionJob& job) {
  // So that half-written files are removed. Waiting for standard input must stay interruptible.
  if (job.input != "-") defer_interrupts();
  PredictionProgress progress(!job.out);
  return predict_files(
      job,
      [&](Documents& batch) {
        check_interrupt();
        annotator.annotate(batch, job.given_entities ? Task::relations : Task::end_to_end);
      },
      std::cout, [&](const PredictionTotals& totals) { progress.show(totals); });
}

void run_worker_predict(const po::variables_map& values) {
  const auto text = [&](const char* name) {
    return values.contains(name) ? values[name].as<std::string>() : "";
  };
  const TrainedModel model = read_trained_model(text("model"));
  PredictionJob job{.input = text("input"),
                    .jsonl = values["json"].as<bool>() || text("format") == "jsonl",
                    .sentence_rules = rules_option(values, model.sentence_rules),
                    .given_entities = values["given-entities"].as<bool>(),
                    .reading = reading_options(values)};
  if (values.contains("out")) job.out = text("out");
  if (!job.jsonl && values.contains("format") && text("format") != "brat")
    job.format = &output_format(text("format"));
  if (job.given_entities) model.require_relations();
  const PredictionTotals totals = predict_with(annotator_of(model, values), job);
  for (const std::string& remark : totals.notices.remarks()) std::cerr << remark << '\n';
  std::cerr << std::format("Files: {}, sentences: {}, entities: {}, relations: {}\n", totals.files,
                           totals.sentences, totals.entities, totals.relations);
  for (const std::string& failure : totals.failures) std::cerr << failure << '\n';
  if (!totals.failures.empty())
    throw InputError(
        std::format("{} of the files or sentences could not be annotated", totals.failures.size()));
}

const Registration worker_predict_command({
    .name = "predict",
    .usage = "FOLDER INPUT [OPTION]...",
    .summary = "Annotate text with the model of a run's folder or an exported one",
    .example = "kdlab-worker predict results/runs/1a2b3c4d notes.txt --out annotated",
    .declare = declare_predict,
    .run = run_worker_predict,
});

}  // namespace
}  // namespace kdlab

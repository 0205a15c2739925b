#include "framework/training/train.h"

#include <ATen/ATen.h>

#include <format>
#include <iostream>

#include "datasets/io/input_error.h"
#include "datasets/reorder.h"
#include "framework/models/interrupt.h"
#include "framework/models/labellers.h"
#include "framework/training/optimiser.h"
#include "framework/training/progress.h"
#include "framework/training/schedule.h"
#include "framework/training/thresholds.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

constexpr int checkpoint_format = 1;

TensorMap read_checkpoint(const fs::path& file) try {
  return read_safetensors(file);
} catch (const InputError& error) {
  throw InputError(
      std::format("{}. The checkpoint is damaged; `kdlab run --fresh` trains anew", error.what()));
}

/// Copies a checkpoint into the tensors of the same names.
void restore(const TensorMap& stored, const TensorMap& tensors) {
  for (const auto& [name, tensor] : tensors) tensor.copy_(stored.at(name));
}

TrainingExamples examples_of(const TrainingJob& job, const Network& network) {
  TrainingExamples all = training_examples(network, job.training);
  if (job.config.reordered_copies == 0) return all;
  Documents sentences = split_sentences(job.training);
  for (Document& sentence : sentences)
    std::erase_if(sentence.relations, std::mem_fn(&Relation::leaves_document));
  TrainingExamples copies = training_examples(
      network, reordered_copies(sentences, job.config.reordered_copies, job.config.words, job.seed));
  std::ranges::move(copies.examples, std::back_inserter(all.examples));
  return all;
}

Network starting_network(const TrainingJob& job, const Compute& compute) {
  if (job.stage != Stage::last) return {job.card, job.start, compute};
  ModelCard card = read_model_card(job.start.folder);
  card.schema = job.card.schema;
  return {card, job.start.folder, compute};
}

LabellerRecord fit_at_once(const TrainingJob& job, const Labeller& labeller) {
  const Stopwatch watch;
  labeller.fit(job.folder / "model", job.record.task, job.training);
  LabellerRecord record = job.record;
  record.seconds = watch.seconds();
  record.finished = true;
  write_labeller_record(job.folder, record);
  return record;
}

/// A killed run resumes from last.safetensors, so nothing that this file refers to is removed until it is
/// replaced.
class Training {
 public:
  Training(const TrainingJob& job, const Compute& compute)
      : job_(job),
        compute_(compute),
        record_(job.record),
        network_(starting_network(job, compute)),
        examples_(examples_of(job, network_)),
        schedule_(job.config, examples_.examples, network_.head().optional_share(), job.seed),
        optimiser_(network_.open(examples_.examples, job.config), job.config, compute),
        loss_sum_(at::zeros({}, compute.device)) {
    record_.steps = schedule_.steps();
    if (job.stage != Stage::last) record_.left_out = job.left_out + examples_.left_out;
  }

  LabellerRecord run() {
    resume();
    try {
      loop();
    } catch (const Interrupted&) {
      if (!optimiser_.diverged()) save_checkpoint();
      throw;
    }
    record_.diverged = optimiser_.diverged();
    if (!record_.diverged) {
      if (fits_thresholds()) save_checkpoint();  // that takes long enough to be interrupted
      if (record_.chosen_step != step_)
        restore(read_checkpoint(best_file(record_.chosen_step)), optimiser_.weights());
      network_.save(job_.folder / "model", fitted_settings());
      record_.finished = true;
    }
    save_record();
    fs::remove(last_file());
    tidy();
    return record_;
  }

 private:
  fs::path last_file() const { return job_.folder / "last.safetensors"; }
  fs::path best_file(int step) const { return job_.folder / std::format("best-{}.safetensors", step); }
  int evaluated_step() const { return record_.curve.empty() ? 0 : record_.curve.back().step; }
  double mean_loss() const { return loss_sum_.item<double>() / std::max(step_ - evaluated_step(), 1); }

  bool is_out_of_patience() const {
    const auto best = std::ranges::max_element(record_.curve, {}, &CurvePoint::f1);  // the earliest of equals
    return job_.config.patience > 0 && record_.curve.end() - best > job_.config.patience;
  }

  /// A last stage keeps the thresholds of the first, which had not yet seen develop.
  bool fits_thresholds() const {
    return own_task(record_.task) == Task::end_to_end && job_.stage != Stage::last;
  }

  HeadSettings fitted_settings() {
    if (!fits_thresholds()) return {};
    network_.prepare_prediction(compute_.training);
    return fit_thresholds(network_, job_);
  }

  void loop() {
    Progress progress(record_, step_);
    network_.prepare_training(job_.config.dropout);
    while (true) {
      const bool evaluates = schedule_.evaluates_after(step_) && evaluated_step() < step_;
      const bool saves = since_saved_.seconds() >= job_.checkpoint_seconds;
      if ((compute_.device.is_cpu() || evaluates || saves || progress.due()) && optimiser_.diverged()) return;
      if (evaluates) {
        evaluate();
        progress.show(step_, record_.curve.back().loss);
      } else if (progress.due()) {
        progress.show(step_, mean_loss());
      }
      if (step_ == schedule_.steps() || is_out_of_patience()) return;
      if (saves) save_checkpoint();
      check_interrupt();

      at::manual_seed(schedule_.seed(step_));
      const Tensor loss = network_.loss(schedule_.batch(step_));
      optimiser_.step(loss, step_ + 1, schedule_.rate_share(step_));
      loss_sum_ += loss.detach();
      ++step_;
    }
  }

  void evaluate() {
    const fs::path cache = cache_folder(job_.folder, step_);
    fs::remove_all(cache);
    network_.prepare_prediction(compute_.training);
    const Tally counts = score_on_develop(network_, job_, cache);
    network_.prepare_training(job_.config.dropout);

    const auto chosen = std::ranges::find(record_.curve, record_.chosen_step, &CurvePoint::step);
    const bool last_wins = job_.config.select == "last";
    if (last_wins || chosen == record_.curve.end() || counts.f1() > chosen->f1) {
      if (!last_wins && step_ < schedule_.steps()) write_safetensors(best_file(step_), optimiser_.weights());
      record_.chosen_step = step_;
    }
    record_.curve.push_back({step_, mean_loss(), counts.precision(), counts.recall(), counts.f1()});
    loss_sum_.zero_();
    save_record();
    tidy();
  }

  void save_record() {
    record_.seconds = job_.record.seconds + since_start_.seconds();
    write_labeller_record(job_.folder, record_);
  }

  void save_checkpoint() {
    save_record();
    TensorMap state = optimiser_.state();
    state["loss_sum"] = loss_sum_;
    state["place"] =
        at::tensor({checkpoint_format, step_, static_cast<int>(record_.curve.size()), record_.chosen_step});
    write_safetensors(last_file(), state);
    saved_choice_ = record_.chosen_step;
    since_saved_ = {};
    tidy();
  }

  void resume() {
    std::size_t points = 0;
    if (fs::exists(last_file())) {
      const TensorMap stored = read_checkpoint(last_file());
      const auto progress = [&](int index) { return stored.at("place")[index].item<int>(); };
      if (progress(0) > checkpoint_format) throw InputError(last_file().string() + " is from a newer kdlab");
      restore(stored, optimiser_.state());
      loss_sum_.copy_(stored.at("loss_sum"));
      step_ = progress(1);
      points = progress(2);
      saved_choice_ = progress(3);
      std::cerr << std::format("{}: resuming at step {}\n", record_.task, step_);
    }
    record_.curve.resize(points);
    record_.chosen_step = saved_choice_;
    save_record();
    tidy();
  }

  /// Removes the checkpoints that can no longer be chosen, and what a killed writer left.
  void tidy() const {
    std::vector<fs::path> needed{cache_folder(job_.folder, record_.chosen_step)};
    if (!record_.finished && !record_.diverged) {
      needed.insert(needed.end(), {best_file(record_.chosen_step), best_file(saved_choice_)});
    }
    for (const fs::path& path : std::vector<fs::path>(fs::recursive_directory_iterator(job_.folder), {})) {
      const std::string name = path.filename();
      const bool passing = name.starts_with("best-") || name.starts_with("memo-") || name.ends_with(".tmp");
      if (passing && std::ranges::find(needed, path) == needed.end()) fs::remove_all(path);
    }
  }

  Stopwatch since_start_;
  Stopwatch since_saved_;
  const TrainingJob& job_;
  Compute compute_;
  LabellerRecord record_;
  Network network_;
  TrainingExamples examples_;
  Schedule schedule_;
  Optimiser optimiser_;
  Tensor loss_sum_;  // since the last evaluation
  int step_ = 0;
  int saved_choice_ = 0;  // the chosen step that last.safetensors names
};

}  // namespace

LabellerRecord train(const TrainingJob& job, const Compute& compute) {
  if (const Labeller& labeller = labeller_named(job.card.labeller); labeller.fit)
    return fit_at_once(job, labeller);
  at::manual_seed(job.seed);
  return Training(job, compute).run();
}

Documents develop_for(const TrainingJob& job, Task task) {
  Documents gold = job.develop;
  if (task != Task::relations) return gold;
  for (Document& document : gold) document = with_whole_entities(std::move(document));
  return gold;
}

Documents answer_develop(const Network& network, const TrainingJob& job, const Decoding& decoding) {
  Documents documents = develop_for(job, decoding.task);
  for (Document& document : documents) document = as_given(std::move(document), decoding.task);
  network.annotate(documents, decoding);
  return documents;
}

Tally score_on_develop(const Network& network, const TrainingJob& job, const fs::path& cache) {
  const Task task = own_task(job.record.task);
  const Documents gold = develop_for(job, task);
  const Documents predicted = answer_develop(network, job, {.task = task, .cache = cache});
  const auto counts = [&](Task scored) {
    return total_of(
        score_documents(main_metric(Protocol::standard, scored), gold, predicted, job.card.symmetric));
  };
  Counts total = counts(task);
  if (task == Task::end_to_end) total += counts(Task::entities);
  return total.tally();
}

fs::path cache_folder(const fs::path& labeller_folder, int step) {
  return labeller_folder / std::format("memo-{}", step);
}

}  // namespace kdlab

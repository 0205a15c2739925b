#include "framework/training/schedule.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

enum class Draw { order, dropout };

std::mt19937_64 generator(std::int64_t seed, Draw purpose, int number) {
  std::seed_seq sequence{seed, seed >> 32, static_cast<std::int64_t>(purpose), std::int64_t{number}};
  return std::mt19937_64(sequence);
}

}  // namespace

Schedule::Schedule(const TrainingConfig& config, const Examples& examples, double keep, std::int64_t seed)
    : config_(config), seed_(seed) {
  if (examples.empty())
    throw InputError("the training sentences hold nothing for this labeller to learn from");
  for (const Example& example : examples) (example.optional ? optional_ : required_).push_back(&example);
  kept_ = static_cast<int>(std::ceil(keep * static_cast<double>(optional_.size())));
  // An example of several sentences counts for as many, so that a batch holds as much text whatever they are.
  double sentences = 0;
  for (const Example& example : examples) sentences += example.sentences;
  batch_size_ =
      std::max<int>(1, std::lround(static_cast<double>(config.batch_size) * examples.size() / sentences));
  steps_per_epoch_ = (std::ssize(required_) + kept_ + batch_size_ - 1) / batch_size_;
  steps_ = config.steps > 0 ? config.steps : config.epochs * steps_per_epoch_;
}

std::vector<const Example*> Schedule::batch(int step) {
  if (epoch_ != step / steps_per_epoch_) {
    epoch_ = step / steps_per_epoch_;
    auto random = generator(seed_, Draw::order, epoch_);
    order_ = required_;
    std::ranges::sample(optional_, std::back_inserter(order_), kept_, random);
    std::ranges::shuffle(order_, random);
  }
  const auto first = order_.begin() + step % steps_per_epoch_ * batch_size_;
  return {first, first + std::min<std::ptrdiff_t>(batch_size_, order_.end() - first)};
}

double Schedule::rate_share(int step) const {
  const double warmup = std::ceil(config_.warmup * steps_);
  return step < warmup ? step / warmup : (steps_ - step) / (steps_ - warmup);
}

std::uint64_t Schedule::seed(int step) const { return generator(seed_, Draw::dropout, step)(); }

bool Schedule::evaluates_after(int done) const {
  const std::int64_t count = config_.evaluations;
  return done > 0 && done * count / steps_ > (done - 1) * count / steps_;
}

}  // namespace kdlab

#include "tools/gpu/random_network.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <numeric>

namespace kdlab {
namespace {

// peer.py has the same three.
constexpr int label_count = 9;
constexpr int begin_id = 0;
constexpr int end_id = 2;

constexpr int span_type_count = 4;
constexpr int widest_span = 6;
constexpr int stem_count = 4;  // so few that spans repeat each other

}  // namespace

Architecture architecture_of(const EncoderFamily& family, const EncoderSizes& sizes) {
  Architecture a{family};
  a.vocabulary = sizes.vocabulary;
  a.layers = sizes.layers;
  a.width = sizes.width;
  a.embedding_width = sizes.width;
  a.heads = sizes.heads;
  a.inner_width = sizes.inner_width;
  a.first_position = family.position_kind == PositionKind::after_padding ? 2 : 0;
  a.positions = 640;
  a.token_types = 1;
  a.epsilon = 1e-5;
  a.buckets = sizes.buckets;
  a.farthest_distance = a.positions - 1;
  for (int i = 0; i < a.layers && family.position_kind == PositionKind::rotary; ++i) {
    a.rotary_layers.push_back(i % 3 == 0 ? RotaryLayer{160'000} : RotaryLayer{10'000, sizes.window});
  }
  return a;
}

Example example_of(std::vector<int> pieces, HeadKind head) {
  Example example{.pieces = std::move(pieces)};
  for (int i = 0; i < std::ssize(example.pieces); ++i) {
    if (i % 3 != 2) example.positions.push_back(i);
  }
  if (head == HeadKind::tags) {
    for (const int position : example.positions)
      example.labels.push_back(example.pieces[position] % label_count);
    return example;
  }
  // Overlapping spans of two words, a dozen at most.
  for (int word = 0; word + 1 < std::ssize(example.positions) && example.spans.size() < 12;
       word += 1 + word / 2) {
    example.spans.push_back({{word, word + 1}, example.pieces[word] % span_type_count});
  }
  example.boundaries.resize(example.positions.size(), Example::Boundary::token);
  const int spans = std::ssize(example.spans);
  for (int pair = 0; pair < spans * (spans - 1); ++pair) {
    example.labels.push_back(example.pieces[pair % example.pieces.size()] % label_count);
  }
  return example;
}

std::vector<std::vector<const Example*>> batches_of(const Examples& examples, int size) {
  std::vector<std::vector<const Example*>> batches;
  for (int i = 0; i < std::ssize(examples); ++i) {
    if (i % size == 0) batches.emplace_back();
    batches.back().push_back(&examples[i]);
  }
  return batches;
}

Compute compute_under_test(Precision precision) {
  return {at::hasCUDA() ? at::kCUDA : at::kCPU, &gpu_kernels(), precision, precision};
}

RandomNetwork::RandomNetwork(const Architecture& architecture, const TensorMap& weights, HeadKind head,
                             int trained_pieces, const Compute& compute)
    : compute_(compute), encoder_(architecture, weights, compute) {
  std::vector<int> ids(trained_pieces);
  std::iota(ids.begin(), ids.end(), 0);
  encoder_.words().open(ids, at::zeros({0, architecture.embedding_width}));
  if (head == HeadKind::tags) {
    tags_.emplace(architecture.width, label_count);
  } else if (head == HeadKind::pairs) {
    pairs_.emplace(
        architecture.width, label_count, span_type_count,
        PairOptions{.top_layers = 1, .spans_per_pass = 4, .reads_between = true, .reads_repeats = true});
  } else {
    spans_.emplace(architecture.width, span_type_count + 1, widest_span);
    gaps_.emplace(architecture.width);
  }
  for (Parameter* parameter : head_parameters()) {
    parameter->value = parameter->value.to(compute.device);
    parameter->pretrained = false;
    make_working(*parameter);
  }
}

std::vector<Parameter*> RandomNetwork::head_parameters() {
  if (!spans_) return tags_ ? tags_->parameters() : pairs_->parameters();
  std::vector<Parameter*> all = spans_->parameters();
  std::ranges::copy(gaps_->parameters(), std::back_inserter(all));
  return all;
}

std::vector<Parameter*> RandomNetwork::parameters() {
  std::vector<Parameter*> all = encoder_.parameters();
  std::ranges::copy(head_parameters(), std::back_inserter(all));
  return all;
}

void RandomNetwork::prepare_training(double dropout) {
  dropout_ = dropout;
  encoder_.prepare_training(dropout);
}

void RandomNetwork::prepare_prediction() {
  dropout_ = 0;
  encoder_.prepare_prediction(compute_.prediction);
}

Encoded RandomNetwork::encode(const std::vector<const Example*>& examples) const {
  Batch batch;
  for (const Example* example : examples) {
    batch.ids.push_back(begin_id);
    for (const int position : example->positions) batch.rows.push_back(std::ssize(batch.ids) + position);
    batch.ids.insert(batch.ids.end(), example->pieces.begin(), example->pieces.end());
    batch.ids.push_back(end_id);
    batch.packing.starts.push_back(std::ssize(batch.ids));
  }
  const int outputs = std::ssize(batch.rows);
  if (pairs_)
    batch.rows.insert(batch.rows.end(), batch.packing.starts.begin(), batch.packing.starts.end() - 1);
  const Tensor states = encoder_.forward(batch, pairs_ ? pairs_->top_layers() : 0).to(at::kFloat);
  return {examples, states.slice(0, 0, outputs), states.slice(0, outputs), encoder_, compute_, dropout_};
}

Tensor RandomNetwork::logits(const Encoded& batch) const {
  if (spans_) return spans_->logits(batch, {batch.examples, widest_span});
  if (tags_) return tags_->logits(batch);
  std::vector<Stem> stems(batch.states.size(0));
  for (std::size_t word = 0; word < stems.size(); ++word) stems[word] = word % stem_count;
  return pairs_->logits(batch, stems);
}

Tensor RandomNetwork::loss(const Encoded& batch, double smoothing) const {
  if (!spans_) return cross_entropy(logits(batch), batch, smoothing);
  const std::vector<Example::Span> with_gaps{{{0, 1, 4}}, {{2, 5, 7}}};
  return (spans_->loss(batch, {batch.examples, widest_span}, smoothing) + gaps_->loss(batch, with_gaps)) /
         batch.states.size(0);
}

}  // namespace kdlab

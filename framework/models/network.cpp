#include "framework/models/network.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>

#include <format>
#include <set>

#include "datasets/io/input_error.h"
#include "framework/models/interrupt.h"
#include "framework/models/labellers.h"
#include "framework/models/transformers_files.h"

namespace kdlab {
namespace {

/// Enough to keep the device's matmuls at their peak; on the CPU, few enough to stay in cache.
int rows_per_batch(const Compute& compute) { return compute.device.is_cpu() ? 1024 : 16384; }

/// Threads that have batches of their own never wait for each other. They work on one together if their
/// shares would be uneven, or so small that a matmul waits for its weights.
int batches_at_once(const Examples& examples) {
  const int64_t share = count_rows(examples) / at::get_num_threads();
  const bool apart = share >= 128 && std::ranges::max_element(examples, {}, &Example::rows)->rows() <= share;
  return apart ? at::get_num_threads() : 1;
}

}  // namespace

Network::Network(const ModelCard& card, const std::filesystem::path& folder, const Compute& compute)
    : Network(card, {.folder = folder}, true, compute) {}

Network::Network(const ModelCard& card, const EncoderFiles& start, const Compute& compute)
    : Network(card, start, false, compute) {}

Network::Network(ModelCard card, const EncoderFiles& source, bool trained, const Compute& compute)
    : card_(std::move(card)), source_(source.folder), compute_(compute) {
  const Architecture architecture = read_architecture(source_);
  const TensorMap weights =
      source.random ? random_weights(architecture) : read_weights(source_, architecture);
  if (!trained) card_.first_marker = architecture.vocabulary;
  tokenizer_ = load_tokenizer(source_);
  encoder_ = std::make_unique<Encoder>(architecture, weights, compute);
  head_ = labeller_named(card_.labeller)
              .make_head(card_, {architecture.width, architecture.longest() - 2, architecture.layers});
  if (head_->top_layers() >= architecture.layers) {
    throw InputError(std::format("per_head_layers is {}, but must be less than the encoder's {} layers",
                                 head_->top_layers(), architecture.layers));
  }
  for (Parameter* parameter : head_->parameters()) {
    const auto stored = weights.find(parameter->name);
    if (trained && (stored == weights.end() || stored->second.sizes() != parameter->value.sizes())) {
      throw InputError(std::format("the tensor {} in {} is missing or does not fit its labels",
                                   parameter->name, source_.string()));
    }
    parameter->value = (trained ? stored->second : parameter->value).to(compute.device);
    parameter->pretrained = false;
    make_working(*parameter);
  }
}

Tokens Network::tokenize(const Document& sentence) const {
  Tokens tokens{.words = words_in(sentence, card_.words)};
  for (int previous_end = -1; const Word& word : tokens.words) {
    const bool attached = head_->keeps_spacing() && word.span.start == previous_end;
    tokens.pieces.push_back(attached ? tokenizer_->attached_pieces(word.text)
                                     : tokenizer_->pieces(word.text));
    previous_end = word.span.end;
  }
  return tokens;
}

std::vector<Marker> Network::new_markers() const {
  return card_.first_marker == encoder_->architecture().vocabulary ? head_->markers() : std::vector<Marker>();
}

std::vector<Parameter*> Network::open(const Examples& examples, const TrainingConfig& config) {
  if (config.frozen_layers > encoder_->architecture().layers) {
    throw InputError(std::format("frozen_layers is {}, but the encoder has {} layers", config.frozen_layers,
                                 encoder_->architecture().layers));
  }
  training_ = config;
  if (config.frozen_layers > 0) encoder_->freeze_below(config.frozen_layers);
  std::set<int> ids;
  if (!config.freeze_embeddings && config.frozen_layers == 0) {
    ids = {tokenizer_->begin_id(), tokenizer_->end_id()};
    for (const Example& example : examples) ids.insert(example.pieces.begin(), example.pieces.end());
  }
  // A model that is trained further has its markers already, as the last rows of its table.
  const int vocabulary = encoder_->architecture().vocabulary;
  for (int id = card_.first_marker; id < vocabulary; ++id) ids.insert(id);
  std::vector<int> models;
  for (const Marker& marker : new_markers()) models.push_back(tokenizer_->pieces(marker.starts_as).back());
  const Tensor markers = encoder_->words()(models).cpu();
  // The noise tells markers apart where a vocabulary knows none of the words that they start as.
  encoder_->words().open({ids.begin(), ids.lower_bound(vocabulary)},
                         markers + at::randn_like(markers) * 0.02);

  encoder_->decay_rates(config.layer_decay);
  std::vector<Parameter*> parameters = encoder_->parameters();
  std::ranges::copy(head_->parameters(), std::back_inserter(parameters));
  std::erase_if(parameters, [](const Parameter* p) { return !p->trained || p->value.numel() == 0; });
  return parameters;
}

void Network::prepare_training(double dropout) {
  dropout_ = dropout;
  encoder_->prepare_training(dropout);
}

void Network::prepare_prediction(Precision precision, Matrices matrices) {
  dropout_ = 0;
  prediction_ = precision;
  encoder_->prepare_prediction(precision, matrices);
}

void Network::mask(std::vector<int>& ids, double share) const {
  const Tensor draws = at::rand(std::ssize(ids));
  for (const float* draw = draws.const_data_ptr<float>(); int& id : ids) {
    const bool text = id != tokenizer_->begin_id() && id != tokenizer_->end_id() && id < card_.first_marker;
    if (*draw++ < share && text) id = tokenizer_->mask_id();
  }
}

Encoded Network::encode(const std::vector<const Example*>& examples, double masking) const {
  Batch batch;
  std::vector<int> cls_rows;
  for (const Example* example : examples) {
    if (head_->top_layers() > 0) cls_rows.push_back(std::ssize(batch.ids));
    for (const Window& window : windows_of(*example, encoder_->architecture().longest() - 2)) {
      batch.ids.push_back(tokenizer_->begin_id());
      for (const int position : window.positions) batch.rows.push_back(std::ssize(batch.ids) + position);
      batch.ids.insert(batch.ids.end(), window.pieces.begin(), window.pieces.end());
      batch.ids.push_back(tokenizer_->end_id());
      batch.packing.starts.push_back(std::ssize(batch.ids));
    }
  }
  if (masking > 0) mask(batch.ids, masking);
  const int outputs = std::ssize(batch.rows);
  batch.rows.insert(batch.rows.end(), cls_rows.begin(), cls_rows.end());
  const Tensor states = encoder_->forward(batch, head_->top_layers()).to(at::kFloat);
  return {examples, states.slice(0, 0, outputs), states.slice(0, outputs), *encoder_, compute_, dropout_};
}

Tensor Network::loss(const std::vector<const Example*>& batch) const {
  if (std::ranges::all_of(batch, [](const Example* example) { return example->positions.empty(); }))
    return head_->parameters().back()->working.sum() * 0;
  return head_->loss(encode(batch, training_.masking), training_);
}

void Network::infer(const Examples& examples, const std::function<void(const Encoded&)>& visit) const {
  const int64_t rows = count_rows(examples);
  const int64_t at_once = compute_.device.is_cpu() ? batches_at_once(examples) : 1;
  const auto batches = even_batches(examples, at_once * (1 + rows / (at_once * rows_per_batch(compute_))));
  at::parallel_for(0, std::ssize(batches), std::ssize(batches) / at_once, [&](int64_t first, int64_t last) {
    const c10::NoGradGuard no_grad;
    for (int64_t i = first; i < last; ++i) {
      check_interrupt();
      if (!batches[i].empty()) visit(encode(batches[i], 0));
    }
  });
}

Tensor Network::probabilities(const Examples& examples) const {
  std::vector<Tensor> parts(examples.size());  // each at the index of its batch's first example
  infer(examples, [&](const Encoded& batch) {
    parts[batch.examples.front() - examples.data()] = head_->logits(batch).softmax(1);
  });
  std::erase_if(parts, [](const Tensor& part) { return !part.defined(); });
  if (parts.empty()) return at::empty({0, std::ssize(head_->labels())});
  return at::cat(parts).cpu();
}

void Network::save(const std::filesystem::path& folder, const HeadSettings& fitted) {
  TensorMap tensors;
  for (const Parameter* parameter : head_->parameters()) tensors[parameter->name] = parameter->value;
  for (const auto& [name, tensor] : encoder_->weights())
    tensors[encoder_->architecture().stored_name(name)] = tensor;
  write_safetensors(folder / "model.safetensors", tensors);
  write_transformers_files(folder, source_, *head_, new_markers());
  card_.settings.insert(fitted.begin(), fitted.end());
  write_model_card(folder, card_);
}

}  // namespace kdlab

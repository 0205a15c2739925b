#include "framework/models/sentence_head.h"

#include <ATen/ATen.h>

#include "datasets/io/files.h"
#include "framework/encoder/safetensors.h"
#include "framework/models/network.h"

namespace kdlab {
namespace {

constexpr int examples_per_round = 4096;  // bounds the memory of annotate()

Tensor cached_probabilities(const Network& network, const Examples& examples,
                            const std::filesystem::path& cache) {
  if (cache.empty()) return network.probabilities(examples);
  std::string key = precision_name(network.prediction_precision());
  const auto add = [&](const std::vector<int>& numbers) {
    key += std::to_string(numbers.size()) + ':';
    key.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(int));
  };
  for (const Example& example : examples) {
    add(example.pieces);
    add(example.positions);
    for (const Example::Span& span : example.spans) {
      add(span.positions);
      add({span.type});
    }
  }
  const auto path = cache / (sha256(key) + ".safetensors");
  if (!std::filesystem::exists(path))
    write_safetensors(path, {{"probabilities", network.probabilities(examples)}});
  return read_safetensors(path).at("probabilities");
}

void annotate_in_rounds(const SentenceHead& head, const Network& network, Documents& sentences,
                        const Decoding& decoding) {
  for (auto first = sentences.begin(); first != sentences.end();) {
    std::vector<Tokens> round;
    Examples examples;
    for (auto sentence = first; sentence != sentences.end() && examples.size() < examples_per_round;
         ++sentence) {
      round.push_back(network.tokenize(*sentence));
      std::ranges::move(head.inference_examples(*sentence, round.back()), std::back_inserter(examples));
    }
    const Tensor outputs = cached_probabilities(network, examples, decoding.cache);
    const std::span all(outputs.const_data_ptr<float>(), outputs.numel());
    std::size_t row = 0;
    const Outputs next = [&, labels = head.labels().size()] { return all.subspan(row++ * labels, labels); };
    for (const Tokens& tokens : round) {
      first->relations.clear();
      head.decode(*first++, tokens, next, decoding);
    }
  }
}

}  // namespace

void SentenceHead::annotate(const Network& network, Documents& documents, const Decoding& decoding) const {
  annotate_sentences(documents,
                     [&](Documents& sentences) { annotate_in_rounds(*this, network, sentences, decoding); });
}

}  // namespace kdlab

// Entities and relations from one encoder pass over a window of sentences. Every candidate span is labelled,
// and then every pair of the entities: the gold ones in training, else those found or given.

#include <ATen/ATen.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>

#include "datasets/windows.h"
#include "framework/models/heads/gap_classifier.h"
#include "framework/models/heads/pair_groups.h"
#include "framework/models/heads/pairs.h"
#include "framework/models/heads/span_classifier.h"
#include "framework/models/labellers.h"
#include "framework/models/network.h"

namespace kdlab {
namespace {

using Spans = std::vector<Example::Span>;

/// A hash of the word's first five characters, whatever their case.
Stem stem_of(const Word& word) {
  std::u32string start = decode_utf8(word.text).substr(0, 5);
  if (std::ranges::none_of(start, u_isalnum)) return no_stem;
  for (char32_t& c : start) c = u_foldCase(c, U_FOLD_CASE_DEFAULT);
  return std::hash<std::u32string>()(start);
}

Example window_example(const Document& window, const Tokens& tokens) {
  using enum Example::Boundary;
  Example example = every_word(tokens);
  example.sentences = sentence_count(window);
  for (const Word& w : tokens.words) {
    const auto ends_here = [&](const auto& units, auto end) {
      return std::ranges::binary_search(units, w.span.end, {}, end);
    };
    const bool ends_token = window.tokens.empty() || ends_here(window.tokens, &Span::end);
    const bool ends_sentence = ends_here(window.sentences, [](const Sentence& s) { return s.span.end; });
    // Some corpora leave a sentence's full stop on its last token, as in "Armenia.". The stop's state says
    // nothing about an entity that ends there, so it takes that of the word before it.
    const std::size_t i = example.boundaries.size();
    if (ends_sentence && w.text == "." && i > 0 && example.boundaries.back() == word)
      example.positions[i] = example.positions[i - 1];
    example.boundaries.push_back(ends_sentence ? sentence : ends_token ? token : word);
    example.stems.push_back(stem_of(w));
  }
  return example;
}

std::vector<Mention> in_reading_order(std::vector<Mention> mentions) {
  std::ranges::stable_sort(mentions, {}, &Mention::words);
  return mentions;
}

Spans moved_by(Spans spans, int words) {
  for (Example::Span& span : spans) {
    for (int& position : span.positions) position += words;
  }
  return spans;
}

class JointHead : public Head {
 public:
  JointHead(const ModelCard& card, const EncoderShape& encoder)
      : card_(card),
        labels_(card.entity_types),
        spans_(encoder.width, std::ssize(card.entity_types) + 1, card.schema.widest) {
    labels_.insert(labels_.begin(), "O");
    if (card.schema.gaps) gaps_.emplace(encoder.width);
    if (card.types.empty()) return;
    const int top_layers = static_cast<int>(setting(card.settings, "per_head_layers"));
    // One more span type stands for given ones that training never met.
    pairs_.emplace(encoder.width, std::ssize(card.types) + 1, std::ssize(card.entity_types) + 1,
                   joint_pair_options(std::min(top_layers, encoder.layers), card.schema.across_sentences));
  }

  const std::vector<std::string>& labels() const override { return labels_; }
  bool keeps_spacing() const override { return true; }

  std::vector<Parameter*> parameters() override {
    std::vector<Parameter*> all = spans_.parameters();
    if (gaps_) std::ranges::copy(gaps_->parameters(), std::back_inserter(all));
    if (pairs_) std::ranges::copy(pairs_->parameters(), std::back_inserter(all));
    return all;
  }

  /// Those of the candidate spans.
  Tensor logits(const Encoded& batch) const override {
    return spans_.logits(batch, candidates(batch.examples));
  }

  /// The example's labels are those of the pairs of its spans, as a square by head and then by tail.
  Examples training_examples(const Document& gold, const Tokens& tokens, int& left_out) const override {
    if (tokens.words.empty()) return {};
    Example example = window_example(gold, tokens);
    const std::vector<Mention> mentions = in_reading_order(mentions_of(gold, tokens));
    example.spans = spans_of(gold, mentions);
    const SpanIndex index = candidates({&example});
    std::set<int> taken;
    for (const Mention& mention : mentions) {
      const std::optional<int> candidate = index.find(mention.words.front(), mention.words.back());
      if (candidate) taken.insert(*candidate);
    }
    left_out += std::ssize(gold.entities) - std::ssize(taken);
    if (!pairs_) return {example};
    const auto relations = pair_labels(gold, card_, left_out);
    for (const Mention& head : mentions) {
      for (const Mention& tail : mentions) example.labels.push_back(relations[head.entity][tail.entity]);
    }
    return {example};
  }

  /// The negative log-likelihood of all the annotations, per word.
  Tensor loss(const Encoded& batch, const TrainingConfig& config) const override {
    const SpanIndex index = candidates(batch.examples);
    Tensor sum = spans_.loss(batch, index, setting(card_.settings, "boundary_smoothing"));
    std::vector<Spans> gold;
    Spans all;
    for (std::size_t e = 0; e < batch.examples.size(); ++e) {
      gold.push_back(moved_by(batch.examples[e]->spans, index.word_starts[e]));
      all.insert(all.end(), gold.back().begin(), gold.back().end());
    }
    if (gaps_) sum = sum + gaps_->loss(batch, all);
    if (pairs_)
      sum = sum + setting(card_.settings, "relation_weight", 1) * relation_loss(batch, gold, config);
    return sum / index.word_starts.back();
  }

  void annotate(const Network& network, Documents& documents, const Decoding& decoding) const override {
    annotate_windows(documents, window_of(card_), [&](Documents& windows) {
      std::vector<Reading> readings;
      Examples examples;
      for (Document& window : windows) {
        window.relations.clear();
        if (decoding.task != Task::relations) window.entities.clear();
        Tokens tokens = network.tokenize(window);
        if (tokens.words.empty()) continue;
        examples.push_back(window_example(window, tokens));
        readings.push_back({window, std::move(tokens)});
      }
      network.infer(examples, [&](const Encoded& batch) {
        const auto own =
            std::span(readings).subspan(batch.examples.front() - examples.data(), batch.examples.size());
        if (decoding.task != Task::relations) find_entities(batch, own, threshold(decoding, Task::entities));
        if (decoding.task != Task::entities && pairs_)
          find_relations(batch, own, threshold(decoding, decoding.task));
      });
    });
  }

 private:
  struct Reading {
    Document& window;
    Tokens tokens;
  };

  SpanIndex candidates(const std::vector<const Example*>& examples) const {
    return {examples, card_.schema.widest};
  }

  Spans spans_of(const Document& window, const std::vector<Mention>& mentions) const {
    Spans spans;
    for (const Mention& mention : mentions) {
      const auto type = std::ranges::find(card_.entity_types, window.entities[mention.entity].label);
      spans.push_back({mention.words, static_cast<int>(type - card_.entity_types.begin())});
    }
    return spans;
  }

  /// The one asked for, else the one fitted on develop, else even odds.
  double threshold(const Decoding& decoding, Task task) const {
    const double asked = setting(decoding.settings, threshold_name(task));
    return asked > 0 ? asked : setting(card_.settings, threshold_name(task), 0.5);
  }

  Tensor relation_loss(const Encoded& batch, const std::vector<Spans>& gold,
                       const TrainingConfig& config) const {
    const PairGroups groups(batch.examples, gold, card_.schema.across_sentences);
    if (groups.pairs().empty()) return at::zeros({}, batch.states.options());
    std::vector<int> targets;
    for (const auto [e, head, tail] : groups.pairs())
      targets.push_back(batch.examples[e]->labels[head * gold[e].size() + tail]);
    constexpr int no_label = -1;
    return at::cross_entropy_loss(groups.logits(*pairs_, batch), batch.compute.indices(targets), {},
                                  at::Reduction::Sum, no_label, config.label_smoothing);
  }

  void find_entities(const Encoded& batch, std::span<Reading> readings, double least) const {
    const SpanIndex index = candidates(batch.examples);
    const auto best = spans_.logits(batch, index).softmax(1).slice(1, 1).max(1);
    const Tensor confidences = std::get<0>(best).cpu(), types = std::get<1>(best).cpu();
    Spans found;  // of all the windows
    for (std::size_t e = 0; e < readings.size(); ++e) {
      const int offset = index.word_starts[e];
      std::vector<Entity> likely;
      std::vector<int> likely_candidates;
      for (int i = index.candidate_starts[e]; i < index.candidate_starts[e + 1]; ++i) {
        const float confidence = confidences.const_data_ptr<float>()[i];
        if (confidence < least) continue;
        likely.push_back(entity_over(card_.entity_types[types.const_data_ptr<int64_t>()[i]],
                                     readings[e].tokens.words, index.first[i] - offset,
                                     index.last[i] - offset));
        likely.back().confidence = confidence;
        likely_candidates.push_back(i);
      }
      for (const int chosen : compatible_entities(likely, card_.schema)) {
        const int i = likely_candidates[chosen];
        readings[e].window.entities.push_back(likely[chosen]);
        std::vector<int>& words = found.emplace_back().positions;
        words.resize(index.extra_words[i] + 1);
        std::iota(words.begin(), words.end(), index.first[i]);
      }
    }
    if (!gaps_) return;
    gaps_->cut_gaps(batch, found);
    auto span = found.begin();
    for (std::size_t e = 0; e < readings.size(); ++e) {
      for (Entity& entity : readings[e].window.entities)
        entity.spans =
            fragments_of(moved_by({*span++}, -index.word_starts[e])[0].positions, readings[e].tokens.words);
    }
  }

  void find_relations(const Encoded& batch, std::span<Reading> readings, double least) const {
    std::vector<std::vector<Mention>> mentions;
    std::vector<Spans> spans;
    for (int offset = 0; const auto& [window, tokens] : readings) {
      mentions.push_back(in_reading_order(mentions_of(window, tokens)));
      spans.push_back(moved_by(spans_of(window, mentions.back()), offset));
      offset += std::ssize(tokens.words);
    }
    const PairGroups groups(batch.examples, spans, card_.schema.across_sentences);
    if (groups.pairs().empty()) return;
    const Tensor probabilities = groups.logits(*pairs_, batch).softmax(1).slice(1, 1).cpu();
    const auto rows = probabilities.accessor<float, 2>();
    for (int row = 0; const auto [e, head, tail] : groups.pairs()) {
      Document& window = readings[e].window;
      Relation best{.head = mentions[e][head].entity, .tail = mentions[e][tail].entity, .confidence = 0};
      const Entity &from = window.entities[best.head], &to = window.entities[best.tail];
      const bool unknown =
          std::max(spans[e][head].type, spans[e][tail].type) == std::ssize(card_.entity_types);
      for (int type = 0; const std::string& label : card_.types) {
        // The pair's layers take their entities for granted, but a relation is right only if both are.
        const float confidence = rows[row][type++] * from.confidence * to.confidence;
        if (confidence < least || confidence <= best.confidence) continue;
        if (!unknown && !card_.schema.relations.contains({from.label, label, to.label})) continue;
        best.label = label;
        best.confidence = confidence;
      }
      if (!best.label.empty()) add_relation(window, std::move(best), card_.symmetric);
      ++row;
    }
  }

  ModelCard card_;
  std::vector<std::string> labels_;
  SpanClassifier spans_;
  std::optional<GapClassifier> gaps_;
  std::optional<PairClassifier> pairs_;
};

}  // namespace

std::unique_ptr<Head> make_joint_head(const ModelCard& card, const EncoderShape& encoder) {
  return std::make_unique<JointHead>(card, encoder);
}

}  // namespace kdlab

#pragma once

#include <functional>
#include <memory>

#include "framework/models/example.h"
#include "framework/models/model_card.h"
#include "metrics/conll_f1.h"

namespace kdlab {

class Head;
class Tokenizer;

/// A sentence's words, and each word's pieces.
struct Tokens {
  std::vector<Word> words;
  std::vector<std::vector<int>> pieces;
};

Tokens tokenize(const Sentence& sentence, WordSplit split, const Tokenizer& tokenizer);

/// The sentence as it is, with each word's first piece read.
Example every_word(const Tokens& tokens);

/// Hands out the probabilities of the labels, for one output of the head after another.
using Outputs = std::function<std::span<const float>()>;

/// A piece that is added to the vocabulary. Its embedding starts as that of a known word.
struct Marker {
  std::string name;
  std::string starts_as;
};

/// How sentences become a labeller's examples, and its outputs annotations.
class Task {
 public:
  virtual ~Task() = default;

  /// What the head chooses from. The first means "nothing".
  virtual const std::vector<std::string>& labels() const = 0;
  virtual std::vector<Marker> markers() const { return {}; }
  /// By default, the linear one.
  virtual std::unique_ptr<Head> make_head(int width) const;

  /// The examples to learn from. Adds the annotations that they cannot express to `left_out`.
  virtual Examples lessons(const Sentence& gold, const Tokens& tokens, int& left_out) const = 0;
  /// The examples whose outputs decode() reads.
  virtual Examples questions(const Sentence& sentence, const Tokens& tokens) const = 0;
  virtual void decode(Sentence& sentence, const Tokens& tokens, const Outputs& next,
                      double none_bias) const = 0;

  /// The counts by which checkpoints are selected.
  virtual MatchCounts match(const Sentence& gold, const Sentence& predicted) const = 0;
};

/// The task that card.labeller names, for an encoder that takes `room` pieces between its opening and closing
/// one.
std::unique_ptr<Task> make_task(const ModelCard& card, int room);

/// "O", then "B-X" and "I-X" for each type X.
std::vector<std::string> iob_labels(const std::vector<std::string>& types);

int index_of(const std::vector<std::string>& labels, const std::string& label);

}  // namespace kdlab

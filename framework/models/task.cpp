#include "framework/models/task.h"

#include <algorithm>

#include "datasets/io/input_error.h"
#include "framework/models/head.h"
#include "framework/models/iob_task.h"
#include "framework/models/pair_markers_task.h"
#include "framework/models/pair_scorer_task.h"
#include "framework/tokenize/tokenizer.h"

namespace kdlab {

Tokens tokenize(const Sentence& sentence, WordSplit split, const Tokenizer& tokenizer) {
  Tokens tokens{.words = split_words(sentence.text, split)};
  for (const Word& word : tokens.words) tokens.pieces.push_back(tokenizer.pieces(word.text));
  return tokens;
}

Example every_word(const Tokens& tokens) {
  Example example;
  for (const std::vector<int>& pieces : tokens.pieces) {
    example.reads.push_back(std::ssize(example.pieces));
    example.pieces.insert(example.pieces.end(), pieces.begin(), pieces.end());
  }
  return example;
}

std::unique_ptr<Head> Task::make_head(int width) const {
  return make_linear_head(width, std::ssize(labels()));
}

std::unique_ptr<Task> make_task(const ModelCard& card, int room) {
  if (card.labeller == "iob") return make_iob_task(card);
  if (card.labeller == "pair-markers") return make_pair_markers_task(card, room);
  if (card.labeller == "pair-scorer") return make_pair_scorer_task(card);
  throw InputError("unknown labeller '" + card.labeller + "'");
}

std::vector<std::string> iob_labels(const std::vector<std::string>& types) {
  std::vector<std::string> labels{"O"};
  for (const std::string& type : types) labels.insert(labels.end(), {"B-" + type, "I-" + type});
  return labels;
}

int index_of(const std::vector<std::string>& labels, const std::string& label) {
  const auto found = std::ranges::find(labels, label);
  if (found == labels.end()) throw std::logic_error("the label '" + label + "' was not met in training");
  return found - labels.begin();
}

}  // namespace kdlab

#include <algorithm>

#include "framework/tokenize/characters.h"
#include "framework/tokenize/model.h"

namespace kdlab::subword {
namespace {

/// Finds the pieces whose scores, which are log probabilities, have the highest sum: Viterbi's algorithm.
class Unigram {
 public:
  Unigram(const json::value& description, Vocabulary vocabulary)
      : vocabulary_(std::move(vocabulary)),
        unknown_(required<int>(description, "unk_id")),
        byte_fallback_(value_or(description, "byte_fallback", false)) {
    for (const json::value& item : items(description, "vocab")) {
      scores_.push_back(as<double>(item.at(1), "a piece's score"));
    }
    if (unknown_ < 0 || unknown_ >= std::ssize(scores_))
      throw InputError("'unk_id' is not in the vocabulary");
    constexpr double unknown_penalty = 10;  // SentencePiece's
    unknown_score_ = std::ranges::min(scores_) - unknown_penalty;
  }

  void operator()(std::string_view part, std::vector<int>& ids) const {
    const std::vector<Path> best = best_paths(part);
    const std::size_t before = ids.size();
    for (std::size_t end = part.size(), start = 0; end > 0; end = start) {
      const int id = best[end].id;
      start = best[end].start;
      while (id == unknown_ && start > 0 && best[start].id == unknown_) start = best[start].start;  // one run
      const auto spelt = id == unknown_ && byte_fallback_
                             ? vocabulary_.byte_pieces(part.substr(start, end - start))
                             : std::vector<int>();
      if (spelt.empty()) ids.push_back(id);
      ids.insert(ids.end(), spelt.rbegin(), spelt.rend());
    }
    std::reverse(ids.begin() + before, ids.end());
  }

 private:
  /// The best way to cut a prefix of the text, and its last piece.
  struct Path {
    double score = 0;
    std::size_t start = 0;
    int id = -1;  // none found yet
  };

  /// Indexed by the prefix's length in bytes. Of equal paths, the one with the longer last piece wins.
  std::vector<Path> best_paths(std::string_view text) const {
    std::vector<Path> best(text.size() + 1);
    for (std::size_t start = 0, second = 0; start < text.size(); start = second) {
      const auto offer = [&](std::size_t end, int id, double score) {
        const Path path{best[start].score + score, start, id};
        if (best[end].id < 0 || path.score > best[end].score) best[end] = path;
      };
      next_character(text, second);
      for (std::size_t end = second;; next_character(text, end)) {
        if (const auto id = vocabulary_.match(text.substr(start, end - start))) {
          offer(end, *id, scores_[*id]);
        } else if (end == second) {
          offer(end, unknown_, unknown_score_);
        }
        if (end == text.size() || end - start >= vocabulary_.longest_piece()) break;
      }
    }
    return best;
  }

  Vocabulary vocabulary_;
  std::vector<double> scores_;  // by id
  int unknown_;
  double unknown_score_ = 0;
  bool byte_fallback_;
};

}  // namespace

Model make_unigram(const json::value& description, Vocabulary vocabulary) {
  return Unigram(description, std::move(vocabulary));
}

}  // namespace kdlab::subword

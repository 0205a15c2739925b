#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <queue>
#include <string>
#include <tuple>
#include <utility>

#include "framework/tokenize/characters.h"
#include "framework/tokenize/model.h"

namespace kdlab::subword {
namespace {

/// A merge is written as ["a", "b"], or in older files as "a b".
std::pair<std::string_view, std::string_view> merged_pieces(const json::value& merge) {
  if (const json::array* pair = merge.if_array(); pair && pair->size() == 2) {
    return {as<std::string_view>((*pair)[0], "a merge"), as<std::string_view>((*pair)[1], "a merge")};
  }
  const auto line = as<std::string_view>(merge, "a merge");
  const std::size_t space = line.find(' ');
  if (space == line.npos) throw InputError(std::format("the merge '{}' is not two pieces", line));
  return {line.substr(0, space), line.substr(space + 1)};
}

/// Byte-pair encoding: starts from single characters, and merges neighbours in the order of a learnt list.
class Bpe {
 public:
  Bpe(const json::value& description, Vocabulary vocabulary)
      : vocabulary_(std::move(vocabulary)),
        prefix_(value_or<std::string_view>(description, "continuing_subword_prefix", "")),
        suffix_(value_or<std::string_view>(description, "end_of_word_suffix", "")),
        fuse_unknown_(value_or(description, "fuse_unk", false)),
        byte_fallback_(value_or(description, "byte_fallback", false)),
        whole_parts_first_(value_or(description, "ignore_merges", false)) {
    if (value_or(description, "dropout", 0.0) != 0) unsupported("BPE option", "dropout");
    if (!member(description, "unk_token").is_null()) {
      unknown_ = vocabulary_.at(required<std::string_view>(description, "unk_token"));
    }
    merges_.reserve(items(description, "merges").size());
    std::string joined;
    for (int rank = 0; const json::value& merge : items(description, "merges")) {
      const auto [left, right] = merged_pieces(merge);
      joined.assign(left).append(right.substr(std::min(prefix_.size(), right.size())));
      if (const auto id = vocabulary_.match(joined)) {
        merges_[{vocabulary_.at(left), vocabulary_.at(right)}] = {rank++, *id};
      } else {
        vocabulary_.at(joined);  // only a special piece may be out of reach
      }
    }
  }

  void operator()(std::string_view part, std::vector<int>& ids) const {
    if (const auto whole = whole_parts_first_ ? vocabulary_.match(part) : std::nullopt) {
      ids.push_back(*whole);
    } else {
      std::ranges::copy(merge(characters(part)), std::back_inserter(ids));
    }
  }

 private:
  struct Merge {
    int rank = 0;
    int id = 0;
  };

  std::vector<int> characters(std::string_view part) const {
    std::vector<int> ids;
    each_character(part, [&](UChar32, std::string_view bytes) {
      std::string piece = (bytes.begin() == part.begin() ? "" : prefix_) + std::string(bytes);
      if (bytes.end() == part.end()) piece += suffix_;
      if (const auto id = vocabulary_.find(piece)) {
        ids.push_back(*id);
      } else if (const auto spelt = byte_fallback_ ? vocabulary_.byte_pieces(piece) : std::vector<int>();
                 !spelt.empty()) {
        ids.insert(ids.end(), spelt.begin(), spelt.end());
      } else if (unknown_ && !(fuse_unknown_ && !ids.empty() && ids.back() == unknown_)) {
        ids.push_back(*unknown_);
      }
    });
    return ids;
  }

  /// Applies the merge of the lowest rank, leftmost first, until none is left. The pieces form a linked
  /// list and the candidates a heap, so a long part takes O(n log n).
  std::vector<int> merge(std::vector<int> ids) const {
    constexpr int gone = -1;  // the id of a piece that was merged into the one before it
    const int size = std::ssize(ids);
    std::vector<int> previous(size), next(size);
    for (int i = 0; i < size; ++i) std::tie(previous[i], next[i]) = std::pair(i - 1, i + 1);
    const auto merge_at = [&](int left) -> const Merge* {
      if (left < 0 || next[left] == size) return nullptr;
      const auto found = merges_.find({ids[left], ids[next[left]]});
      return found == merges_.end() ? nullptr : &found->second;
    };
    using Candidate = std::pair<int, int>;  // a rank, and the position of the left piece
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    const auto consider = [&](int left) {
      if (const Merge* merge = merge_at(left)) candidates.emplace(merge->rank, left);
    };
    for (int i = 0; i < size; ++i) consider(i);
    while (!candidates.empty()) {
      const auto [rank, left] = candidates.top();
      candidates.pop();
      const Merge* merge = merge_at(left);
      if (!merge || merge->rank != rank) continue;  // one of its pieces has changed since
      ids[left] = merge->id;
      ids[next[left]] = gone;
      next[left] = next[next[left]];
      if (next[left] < size) previous[next[left]] = left;
      consider(previous[left]);
      consider(left);
    }
    std::erase(ids, gone);
    return ids;
  }

  Vocabulary vocabulary_;
  boost::unordered_flat_map<std::pair<int, int>, Merge> merges_;  // by the ids of the two pieces
  std::string prefix_;                                            // of every piece but the first
  std::string suffix_;                                            // of the last piece
  std::optional<int> unknown_;
  bool fuse_unknown_;
  bool byte_fallback_;
  bool whole_parts_first_;
};

}  // namespace

Model make_bpe(const json::value& description, Vocabulary vocabulary) {
  return Bpe(description, std::move(vocabulary));
}

}  // namespace kdlab::subword

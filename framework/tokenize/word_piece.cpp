#include <string>

#include "framework/tokenize/characters.h"
#include "framework/tokenize/model.h"

namespace kdlab::subword {
namespace {

/// Takes the longest known piece again and again. If some stretch fits none, the whole part is unknown.
class WordPiece {
 public:
  WordPiece(const json::value& description, Vocabulary vocabulary)
      : vocabulary_(std::move(vocabulary)),
        prefix_(value_or<std::string_view>(description, "continuing_subword_prefix", "##")),
        unknown_(vocabulary_.at(required<std::string_view>(description, "unk_token"))),
        most_characters_(value_or(description, "max_input_chars_per_word", 100)) {}

  void operator()(std::string_view part, std::vector<int>& ids) const {
    const std::size_t before = ids.size();
    if (append_longest_pieces(part, ids)) return;
    ids.resize(before);
    ids.push_back(unknown_);
  }

 private:
  bool append_longest_pieces(std::string_view rest, std::vector<int>& ids) const {
    int characters = 0;
    each_character(rest, [&](UChar32, std::string_view) { ++characters; });
    if (characters > most_characters_) return false;
    for (std::string_view prefix; !rest.empty(); prefix = prefix_) {
      std::string piece = std::string(prefix).append(rest.substr(0, vocabulary_.longest_piece()));
      std::optional<int> id;
      while (piece.size() > prefix.size() && !(id = vocabulary_.match(piece))) piece.pop_back();
      if (!id) return false;
      ids.push_back(*id);
      rest.remove_prefix(piece.size() - prefix.size());
    }
    return true;
  }

  Vocabulary vocabulary_;
  std::string prefix_;  // of every piece but the first
  int unknown_;
  int most_characters_;
};

}  // namespace

Model make_word_piece(const json::value& description, Vocabulary vocabulary) {
  return WordPiece(description, std::move(vocabulary));
}

}  // namespace kdlab::subword

#include "framework/tokenize/vocabulary.h"

#include <algorithm>

namespace kdlab::subword {

Vocabulary::Vocabulary(const json::value& model) {
  if (member(model, "vocab").is_array()) {
    entries_.reserve(items(model, "vocab").size());
    for (const json::value& item : items(model, "vocab")) {
      if (!item.is_array() || item.get_array().size() != 2)
        throw InputError("'vocab' must list [piece, score]");
      add(as<std::string_view>(item.get_array()[0], "a piece"), size_);
    }
  } else {
    entries_.reserve(entries(model, "vocab").size());
    for (const auto& [piece, id] : entries(model, "vocab")) add(piece, as<int>(id, "a piece's id"));
  }
  if (size_ == 0) throw InputError("the vocabulary is empty");
}

void Vocabulary::add(std::string_view piece, int id) {
  constexpr int most_pieces = 1 << 24;
  if (id < 0 || id >= most_pieces) throw InputError(std::format("the piece '{}' has the id {}", piece, id));
  entries_.insert_or_assign(piece, Entry{id});
  ++size_;
  highest_id_ = std::max(highest_id_, id);
  longest_piece_ = std::max(longest_piece_, piece.size());
}

std::optional<int> Vocabulary::find(std::string_view piece) const {
  const auto found = entries_.find(piece);
  return found == entries_.end() ? std::nullopt : std::optional(found->second.id);
}

int Vocabulary::at(std::string_view piece) const {
  if (const auto id = find(piece)) return *id;
  throw InputError(std::format("the vocabulary lacks '{}'", piece));
}

std::vector<int> Vocabulary::byte_pieces(std::string_view text) const {
  std::vector<int> ids;
  for (const unsigned char byte : text) {
    const auto id = find(std::format("<0x{:02X}>", byte));
    if (!id) return {};
    ids.push_back(*id);
  }
  return ids;
}

void Vocabulary::reserve(std::string_view piece) {
  if (const auto found = entries_.find(piece); found != entries_.end()) found->second.reserved = true;
}

std::optional<int> Vocabulary::match(std::string_view text) const {
  const auto found = entries_.find(text);
  return found == entries_.end() || found->second.reserved ? std::nullopt : std::optional(found->second.id);
}

}  // namespace kdlab::subword

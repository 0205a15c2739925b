#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// The pieces of a tokenizer's model, and their ids.
class Vocabulary {
 public:
  /// From the "model" of tokenizer.json, whose "vocab" maps pieces to ids or lists [piece, score] in order.
  explicit Vocabulary(const json::value& model);

  std::optional<int> find(std::string_view piece) const;
  /// Throws InputError if there is no such piece.
  int at(std::string_view piece) const;
  /// The pieces <0x00> to <0xFF> that spell the text's bytes. Empty unless the vocabulary has them all.
  std::vector<int> byte_pieces(std::string_view text) const;

  /// Keeps text from being cut into this piece, which is special. find() and at() still know it.
  void reserve(std::string_view piece);
  /// As find(), without the reserved pieces.
  std::optional<int> match(std::string_view text) const;

  int size() const { return size_; }
  int highest_id() const { return highest_id_; }
  std::size_t longest_piece() const { return longest_piece_; }  // in bytes

 private:
  struct Entry {
    int id = 0;
    bool reserved = false;
  };
  struct Hash : boost::hash<std::string_view> {
    using is_transparent = void;  // looks a string_view up without copying it
  };

  void add(std::string_view piece, int id);

  boost::unordered_flat_map<std::string, Entry, Hash, std::equal_to<>> entries_;
  int size_ = 0;
  int highest_id_ = 0;
  std::size_t longest_piece_ = 0;
};

}  // namespace kdlab::subword

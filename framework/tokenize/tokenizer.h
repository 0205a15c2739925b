#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

/// Turns words into the ids that the encoder's own Transformers tokenizer gives with is_split_into_words and
/// add_prefix_space.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;
  /// Never empty: a word that yields no piece becomes the unknown piece. A word that spells a special piece,
  /// such as "<s>", is text like any other.
  virtual std::vector<int> pieces(std::string_view word) const = 0;
  /// The same for a word that no space precedes, such as a comma: "," where pieces() gives " ,".
  virtual std::vector<int> attached_pieces(std::string_view word) const = 0;
  virtual int begin_id() const = 0;  // <s> or [CLS]
  virtual int end_id() const = 0;    // </s> or [SEP]
  virtual int mask_id() const = 0;   // <mask> or [MASK]
};

/// The tokenizer of an encoder's folder. Throws InputError if its files are damaged, or call for a step or a
/// class that kdlab lacks.
std::unique_ptr<Tokenizer> load_tokenizer(const std::filesystem::path& folder);

/// Writes the tokenizer of `source` into `folder` as tokenizer.json and tokenizer_config.json, from which
/// Transformers gives kdlab's ids. The markers are added as special tokens, with ids from `first_marker` on.
void save_tokenizer(const std::filesystem::path& folder, const std::filesystem::path& source,
                    const std::vector<std::string>& markers = {}, int first_marker = 0);

}  // namespace kdlab

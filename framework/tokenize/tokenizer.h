#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace kdlab {

/// Turns words into the ids that the encoder's own Transformers tokenizer gives with is_split_into_words.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;
  /// Never empty: a word that yields no piece becomes the unknown piece. A word that spells a special piece,
  /// such as "<s>", is text like any other.
  virtual std::vector<int> pieces(std::string_view word) const = 0;
  virtual int begin_id() const = 0;  // <s> or [CLS]
  virtual int end_id() const = 0;    // </s> or [SEP]
  virtual int mask_id() const = 0;   // <mask> or [MASK]
};

/// The tokenizer of an encoder's folder: SentencePiece for XLM-R, WordPiece for BERT.
std::unique_ptr<Tokenizer> load_tokenizer(const std::filesystem::path& folder);

/// The files of that folder which make up its tokenizer.
std::vector<std::filesystem::path> tokenizer_files(const std::filesystem::path& folder);

}  // namespace kdlab

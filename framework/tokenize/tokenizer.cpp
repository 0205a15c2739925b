#include "framework/tokenize/tokenizer.h"

#include <format>

#include "framework/tokenize/description.h"
#include "framework/tokenize/model.h"
#include "framework/tokenize/normalizer.h"
#include "framework/tokenize/pre_tokenizer.h"
#include "framework/tokenize/special_pieces.h"

namespace kdlab {
namespace subword {
namespace {

Model make_model(const json::value& description, Vocabulary vocabulary) {
  const auto type = required<std::string_view>(description, "type");
  if (type == "WordPiece") return make_word_piece(description, std::move(vocabulary));
  if (type == "BPE") return make_bpe(description, std::move(vocabulary));
  if (type == "Unigram") return make_unigram(description, std::move(vocabulary));
  unsupported("model", type);
}

/// Runs the steps of a tokenizer.json: added tokens, normalizer, added tokens again, pre-tokenizer, model.
class Pipeline : public Tokenizer {
 public:
  explicit Pipeline(Description description)
      : normalizer_(make_normalizer(member(description.pipeline, "normalizer"))),
        pre_tokenizer_(make_pre_tokenizer(member(description.pipeline, "pre_tokenizer"))),
        frame_(sentence_frame(description)) {
    const auto id_or = [&](const char* role, int fallback) {
      const std::string piece = special_piece(description, role);
      return piece.empty() ? fallback : *description.id_of(piece);
    };
    unknown_ = id_or("unk_token", id_or("pad_token", frame_.end));  // a byte-level vocabulary needs none
    mask_ = id_or("mask_token", unknown_);
    for (AddedToken& token : description.added_tokens) {
      if (token.special) {
        description.vocabulary.reserve(token.content);
      } else if (token.normalized) {
        token.content = normalizer_(token.content);
        in_normalized_.add(token);
      } else {
        in_word_.add(token);
      }
    }
    model_ = make_model(member(description.pipeline, "model"), std::move(description.vocabulary));
  }

  std::vector<int> pieces(std::string_view word) const override { return pieces_at(Position::first, word); }
  std::vector<int> attached_pieces(std::string_view word) const override {
    return pieces_at(Position::attached, word);
  }

  int begin_id() const override { return frame_.begin; }
  int end_id() const override { return frame_.end; }
  int mask_id() const override { return mask_; }

 private:
  std::vector<int> pieces_at(Position position, std::string_view word) const {
    std::vector<int> ids;
    for (const Segment& outer : in_word_.split(word)) {
      if (outer.token) {
        ids.push_back(outer.token->id);
      } else {
        append_normalized(position, normalizer_(outer.text), ids);
      }
    }
    if (ids.empty()) ids.push_back(unknown_);
    return ids;
  }

  void append_normalized(Position position, std::string_view text, std::vector<int>& ids) const {
    for (const Segment& segment : in_normalized_.split(text)) {
      if (segment.token) {
        ids.push_back(segment.token->id);
      } else {
        for (const std::string& part : pre_tokenizer_(segment.text, ids.empty() ? position : Position::later))
          model_(part, ids);
      }
    }
  }

  TokenFinder in_word_;
  Normalizer normalizer_;
  TokenFinder in_normalized_;
  PreTokenizer pre_tokenizer_;
  Model model_;
  Frame frame_;
  int unknown_ = 0;
  int mask_ = 0;
};

}  // namespace
}  // namespace subword

std::unique_ptr<Tokenizer> load_tokenizer(const std::filesystem::path& folder) {
  try {
    return std::make_unique<subword::Pipeline>(subword::describe_tokenizer(folder));
  } catch (const InputError& error) {
    throw InputError(std::format("the tokenizer in {}: {}", folder.string(), error.what()));
  }
}

}  // namespace kdlab

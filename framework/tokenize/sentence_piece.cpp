#include "framework/tokenize/sentence_piece.h"

#include <sentencepiece_processor.h>

#include <map>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

using Processor = sentencepiece::SentencePieceProcessor;

/// Indexing a vocabulary is a good part of a labeller's start, and a model's two labellers have the same one.
std::shared_ptr<const Processor> shared_processor(const std::filesystem::path& model) {
  thread_local std::map<std::string, std::weak_ptr<const Processor>> loaded;
  const std::string bytes = read_file(model);
  std::weak_ptr<const Processor>& known = loaded[sha256(bytes)];
  if (auto processor = known.lock()) return processor;
  const auto processor = std::make_shared<Processor>();
  if (!processor->LoadFromSerializedProto(bytes).ok()) {
    throw InputError(model.string() + " is not a SentencePiece model");
  }
  known = processor;
  return processor;
}

/// XLM-R puts <s>, <pad>, </s> and <unk> first, which moves SentencePiece's ordinary ids up by one.
class SentencePiece : public Tokenizer {
 public:
  explicit SentencePiece(const std::filesystem::path& model) : processor_(shared_processor(model)) {}

  std::vector<int> pieces(std::string_view word) const override {
    std::vector<int> ids = processor_->EncodeAsIds(word);
    for (int& id : ids) id = id == processor_->unk_id() ? unknown_id : id + 1;
    if (ids.empty()) ids.push_back(unknown_id);
    return ids;
  }

  int begin_id() const override { return 0; }
  int end_id() const override { return 2; }
  int mask_id() const override { return processor_->GetPieceSize() + 1; }

 private:
  static constexpr int unknown_id = 3;
  std::shared_ptr<const Processor> processor_;
};

}  // namespace

std::unique_ptr<Tokenizer> load_sentence_piece(const std::filesystem::path& model) {
  return std::make_unique<SentencePiece>(model);
}

}  // namespace kdlab

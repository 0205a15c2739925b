#include "framework/tokenize/sentence_piece.h"

#include <openssl/evp.h>
#include <sentencepiece_model.pb.h>

#include <algorithm>
#include <string>

#include "datasets/io/files.h"

namespace kdlab::subword {
namespace {

using sentencepiece::ModelProto;
using sentencepiece::TrainerSpec;

struct ScoredPiece {
  std::string_view text;
  double score = 0;
};

std::string to_base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), std::ssize(bytes)));
  return text;
}

void describe_unigram(const std::vector<ScoredPiece>& pieces, std::string_view unknown, json::object& model) {
  model["type"] = "Unigram";
  model["unk_id"] = std::ranges::find(pieces, unknown, &ScoredPiece::text) - pieces.begin();
  json::array& vocabulary = model["vocab"].emplace_array();
  vocabulary.reserve(pieces.size());
  for (const auto& [text, score] : pieces)
    vocabulary.emplace_back(json::array_kind).get_array() = {text, score};
}

/// SentencePiece keeps no list of merges: it joins the neighbours that make the piece with the best score.
void describe_bpe(std::vector<ScoredPiece> pieces, std::string_view unknown, json::object& model) {
  json::object vocabulary(model.storage());
  for (int id = 0; const ScoredPiece& piece : pieces) vocabulary[piece.text] = id++;
  json::array merges(model.storage());
  std::ranges::stable_sort(pieces, std::greater(), &ScoredPiece::score);
  for (const ScoredPiece& piece : pieces) {
    for (std::size_t cut = 1; cut < piece.text.size(); ++cut) {
      const std::string_view left = piece.text.substr(0, cut), right = piece.text.substr(cut);
      if (vocabulary.contains(left) && vocabulary.contains(right)) merges.push_back(json::array{left, right});
    }
  }
  model = {{"type", "BPE"}, {"unk_token", unknown}, {"fuse_unk", true}};
  model["vocab"] = std::move(vocabulary);
  model["merges"] = std::move(merges);
}

}  // namespace

json::value read_sentence_piece(const std::filesystem::path& file, const PieceLayout& layout) {
  ModelProto proto;
  // The normalizer comes after the pieces, so a file without it is cut short.
  if (!proto.ParseFromString(read_file(file)) || !proto.has_normalizer_spec()) {
    throw InputError(file.filename().string() + " is damaged, or is not a SentencePiece model");
  }
  json::object result(json::make_shared_resource<json::monotonic_resource>());
  json::array special;
  std::vector<ScoredPiece> pieces;
  const auto add = [&](std::string_view text, double score, bool is_special) {
    if (is_special) special.push_back({{"id", pieces.size()}, {"content", text}, {"special", true}});
    pieces.push_back({text, score});
  };
  for (const std::string_view text : layout.leading) add(text, 0, true);
  for (int i = layout.replaced; i < proto.pieces_size(); ++i) {
    const ModelProto::SentencePiece& piece = proto.pieces(i);
    add(piece.piece(), piece.score(), piece.type() == ModelProto::SentencePiece::CONTROL);
  }
  result["added_tokens"] = special;

  const TrainerSpec& trainer = proto.trainer_spec();
  const std::string_view unknown = layout.leading.empty() ? std::string_view(trainer.unk_piece()) : "<unk>";
  if (trainer.model_type() == TrainerSpec::UNIGRAM) {
    describe_unigram(pieces, unknown, result["model"].emplace_object());
  } else if (trainer.model_type() == TrainerSpec::BPE) {
    describe_bpe(pieces, unknown, result["model"].emplace_object());
  } else {
    unsupported("SentencePiece model type", trainer.model_type() == TrainerSpec::WORD ? "word" : "char");
  }
  if (const std::string_view rules = proto.normalizer_spec().precompiled_charsmap(); !rules.empty()) {
    result["normalizer"] = {{"type", "Precompiled"}, {"precompiled_charsmap", to_base64(rules)}};
  }
  return result;
}

}  // namespace kdlab::subword

#include "framework/tokenize/classes.h"

#include <algorithm>
#include <sstream>
#include <string>

#include "datasets/io/files.h"
#include "framework/tokenize/sentence_piece.h"

namespace kdlab::subword {
namespace {

namespace fs = std::filesystem;

void each_line(const fs::path& file, auto visit) {
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    visit(line);
  }
}

json::value read_vocab_txt(const fs::path& file) {
  json::object result(json::make_shared_resource<json::monotonic_resource>());
  result["model"] = {
      {"type", "WordPiece"}, {"continuing_subword_prefix", "##"}, {"max_input_chars_per_word", 100}};
  json::object& vocabulary = result["model"].get_object()["vocab"].emplace_object();
  each_line(file, [&, id = 0](const std::string& piece) mutable { vocabulary[piece] = id++; });
  return result;
}

json::value read_vocab_and_merges(const fs::path& file) {
  json::object vocabulary = read_object(file);
  json::object result(vocabulary.storage());
  json::object& model = result["model"].emplace_object();
  model["type"] = "BPE";
  model["vocab"] = std::move(vocabulary);
  json::array& merges = model["merges"].emplace_array();
  each_line(file.parent_path() / "merges.txt", [&](const std::string& line) {
    if (!line.empty() && !line.starts_with("#version")) merges.emplace_back(line);
  });
  return result;
}

json::value read_xlm_roberta(const fs::path& file) {
  return read_sentence_piece(file, {{"<s>", "<pad>", "</s>", "<unk>"}, 3});
}

json::value read_camembert(const fs::path& file) {
  return read_sentence_piece(file, {{"<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED"}, 1});
}

json::value read_deberta(const fs::path& file) { return read_sentence_piece(file, {}); }

json::object step(std::string_view type) { return {{"type", type}}; }

json::value replace_step(std::string_view regex, std::string_view content) {
  return {{"type", "Replace"}, {"pattern", json::object{{"Regex", regex}}}, {"content", content}};
}

/// The Precompiled normalizer among those of a tokenizer.json, or null.
json::value find_charsmap(const json::value& normalizer) {
  if (member(normalizer, "type") == "Precompiled") return normalizer;
  for (const json::value& inner : items(normalizer, "normalizers")) {
    if (member(inner, "type") == "Precompiled") return inner;
  }
  return nullptr;
}

void set_bert_steps(json::object& pipeline, const json::value& settings) {
  const bool lowercase = value_or(settings, "do_lower_case", true);
  pipeline["normalizer"] = {{"type", "BertNormalizer"},
                            {"clean_text", true},
                            {"handle_chinese_chars", value_or(settings, "tokenize_chinese_chars", true)},
                            {"strip_accents", value_or(settings, "strip_accents", lowercase)},
                            {"lowercase", lowercase}};
  pipeline["pre_tokenizer"] = step("BertPreTokenizer");
  pipeline["decoder"] = {{"type", "WordPiece"}, {"prefix", "##"}, {"cleanup", true}};
  pipeline["model"].get_object()["unk_token"] = member(settings, "unk_token");
}

void set_roberta_steps(json::object& pipeline, const json::value&) {
  const json::value bytes = {{"type", "ByteLevel"}, {"add_prefix_space", true}, {"trim_offsets", true}};
  pipeline["normalizer"] = nullptr;
  pipeline["pre_tokenizer"] = bytes;
  pipeline["decoder"] = bytes;
}

/// What the classes with a SentencePiece vocabulary share. `splits` are the pre-tokenizers before Metaspace.
void set_metaspace_steps(json::object& pipeline, json::array splits) {
  const json::value metaspace = {{"type", "Metaspace"}, {"replacement", "▁"}, {"prepend_scheme", "always"}};
  splits.push_back(metaspace);
  pipeline["pre_tokenizer"] = {{"type", "Sequence"}, {"pretokenizers", splits}};
  pipeline["decoder"] = metaspace;
  pipeline["model"].get_object()["byte_fallback"] = false;
}

void set_xlm_roberta_steps(json::object& pipeline, const json::value&) {
  pipeline["normalizer"] = find_charsmap(pipeline["normalizer"]);
  json::array splits;
  splits.push_back(step("WhitespaceSplit"));
  set_metaspace_steps(pipeline, splits);
}

void set_deberta_steps(json::object& pipeline, const json::value& settings) {
  const json::value charsmap = find_charsmap(pipeline["normalizer"]);
  const json::value strip = {{"type", "Strip"}, {"strip_left", false}, {"strip_right", true}};
  json::array steps = charsmap.is_null()
                          ? json::array{replace_step(R"(\s{2,}|[\n\r\t])", " "), step("NFC"), strip}
                          : json::array{charsmap, strip, replace_step(" {2,}", " ")};
  if (value_or(settings, "do_lower_case", false)) steps.insert(steps.begin(), step("Lowercase"));
  pipeline["normalizer"] = {{"type", "Sequence"}, {"normalizers", steps}};
  json::array splits;
  if (value_or(settings, "split_by_punct", false)) splits.push_back(step("Punctuation"));
  set_metaspace_steps(pipeline, splits);
}

}  // namespace

const std::vector<TokenizerClass>& tokenizer_classes() {
  // clang-format off
  static const std::vector<TokenizerClass> classes{
      {{"XLMRobertaTokenizer"}, {"xlm-roberta"}, "Unigram", false, "sentencepiece.bpe.model", read_xlm_roberta, set_xlm_roberta_steps},
      {{"CamembertTokenizer"}, {"camembert"}, "Unigram", false, "sentencepiece.bpe.model", read_camembert, set_xlm_roberta_steps},
      {{"DebertaV2Tokenizer"}, {"deberta-v2"}, "Unigram", true, "spm.model", read_deberta, set_deberta_steps},
      {{"RobertaTokenizer"}, {"roberta"}, "BPE", false, "vocab.json", read_vocab_and_merges, set_roberta_steps},
      {{"BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer"}, {"bert", "distilbert", "electra"},
       "WordPiece", true, "vocab.txt", read_vocab_txt, set_bert_steps}};
  // clang-format on
  return classes;
}

const TokenizerClass* find_tokenizer_class(const json::value& config, const json::value& settings) {
  const auto model_type = value_or<std::string_view>(config, "model_type", "");
  const auto declared =
      value_or(settings, "tokenizer_class", value_or<std::string_view>(config, "tokenizer_class", ""));
  std::string_view name = declared;
  for (const std::string_view suffix : {"Fast", "Legacy"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  // Transformers ignores the class that a ModernBERT declares.
  if (name == "PreTrainedTokenizer" || name == "TokenizersBackend" || model_type == "modernbert")
    return nullptr;
  for (const TokenizerClass& known : tokenizer_classes()) {
    if (name.empty() ? std::ranges::count(known.model_types, model_type)
                     : std::ranges::count(known.names, name)) {
      return &known;
    }
  }
  if (!name.empty()) unsupported("tokenizer class", declared);
  return nullptr;
}

}  // namespace kdlab::subword

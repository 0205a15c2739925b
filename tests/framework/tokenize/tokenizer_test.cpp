#include "framework/tokenize/tokenizer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "datasets/io/text.h"
#include "tests/framework/tokenize/small_tokenizers.h"
#include "tests/support/encoders.h"
#include "tests/support/references.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

/// The names of the models whose ids are recorded.
std::vector<std::string> recorded_models() {
  std::vector<std::string> names;
  for (const auto& file : fs::directory_iterator(reference_folder())) {
    const std::string stem = file.path().stem();
    if (stem.starts_with("tokens.")) names.push_back(stem.substr(stem.find('.') + 1));
  }
  std::ranges::sort(names);
  return names;
}

TEST_CASE("token ids equal Transformers'") {
  const nlohmann::json reference = read_reference("tokens", GENERATE(from_range(recorded_models())));
  const std::string model = reference["model"];
  const fs::path folder = source_path("tests/references") / model;
  CAPTURE(model);
  check_ids(*load_tokenizer(fs::exists(folder) ? folder : cached_encoder(model)), reference);
}

TEST_CASE("a BPE file of SentencePiece gives that library's pieces") {
  const fs::path folder = source_path("tests/references/sentencepiece-bpe");
  const auto tokenizer = load_tokenizer(folder);
  for (auto [word, ids] :
       nlohmann::json::parse(read_file(folder / "words.json")).get<std::map<std::string, Ids>>()) {
    for (int& id : ids) id = id == 0 ? 3 : id + 1;  // XLM-R's numbering
    CAPTURE(word);
    CHECK(tokenizer->pieces(word) == ids);
  }
}

TEST_CASE("a word that spells a special piece stays text") {
  const auto tokenizer = load_tokenizer(GENERATE(from_range(small_tokenizers())));
  for (const char* word : {"<s>", "</s>", "<mask>", "[CLS]", "[SEP]", "[MASK]", "<bos>", "a<eos>"}) {
    for (const int id : tokenizer->pieces(word)) {
      CHECK((id != tokenizer->begin_id() && id != tokenizer->end_id() && id != tokenizer->mask_id()));
    }
  }
}

TEST_CASE("attached punctuation gets the pieces that it has in the whole text") {
  auto folders = small_tokenizers();
  // Its `split_by_punct` puts a space before punctuation in any text.
  std::erase(folders, small_tokenizer("deberta-uncased-spm"));
  const fs::path folder = GENERATE_COPY(from_range(folders));
  const auto tokenizer = load_tokenizer(folder);
  // Each ends in a known letter, since Unigram makes one piece of a run of unknown characters.
  for (const std::string word : {"asma", "Niño", "tos"}) {
    for (const char* mark : {",", ";", "?"}) {
      CAPTURE(folder, word, mark);
      Ids ids = tokenizer->pieces(word);
      std::ranges::copy(tokenizer->attached_pieces(mark), std::back_inserter(ids));
      CHECK(ids == tokenizer->pieces(word + mark));
    }
  }
}

TEST_CASE("byte-level pieces spell any word") {
  const fs::path folder = small_tokenizer("roberta-merges");
  const auto tokenizer = load_tokenizer(folder);
  std::map<int, std::u32string> pieces;
  for (const auto& [piece, id] :
       nlohmann::json::parse(read_file(folder / "vocab.json")).get<std::map<std::string, int>>()) {
    pieces[id] = decode_utf8(piece);
  }
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::u32string characters(1 + random() % 12, 0);
    for (char32_t& c : characters) c = random() % 4 ? U"aeinrst"[random() % 7] : 0x21 + random() % 0xD000;
    const std::string word = encode_utf8(characters);
    std::u32string spelt;
    for (const int id : tokenizer->pieces(word)) spelt += pieces.at(id);
    // One character stands for each byte, after one for the space, and visible ASCII stands for itself.
    REQUIRE(spelt.size() == 1 + word.size());
    for (std::size_t i = 0; i < word.size(); ++i)
      CHECK((word[i] < 0x21 || word[i] == 0x7F || spelt[i + 1] == static_cast<unsigned char>(word[i])));
  }
}

TEST_CASE("WordPiece follows tokenizer_config.json") {
  const TempDir folder;
  const std::string end = GENERATE("\n", "\r\n");
  std::string vocabulary;
  for (const char* piece :
       {"[UNK]", "[CLS]", "[SEP]", "Niño", "niño", "nino", "Nino", "##s", "-", "肺", "##炎"}) {
    vocabulary += piece + end;
  }
  folder.write("vocab.txt", vocabulary);
  const auto pieces = [&](const std::string& settings, const char* word) {
    if (!settings.empty()) folder.write("tokenizer_config.json", settings);
    return load_tokenizer(folder.path())->pieces(word);
  };
  CHECK(pieces("", "Niños-niñoz") == Ids{5, 7, 8, 0});
  CHECK(pieces(R"({"do_lower_case": false, "strip_accents": null})", "Niños") == Ids{3, 7});
  CHECK(pieces(R"({"do_lower_case": true, "strip_accents": false})", "Niños") == Ids{4, 7});
  CHECK(pieces(R"({"do_lower_case": false, "strip_accents": true})", "Niños") == Ids{6, 7});
  CHECK(pieces("{}", "肺炎") == Ids{9, 0});
  CHECK(pieces(R"({"tokenize_chinese_chars": false})", "肺炎") == Ids{9, 10});
  CHECK_THROWS_AS(pieces(R"({"tokenizer_class": "BertJapaneseTokenizer"})", "肺"), InputError);
  CHECK_THROWS_AS(pieces(R"({"do_lower_case": )", "niño"), InputError);
}

TEST_CASE("a class builds its own steps, and the generic one runs those of tokenizer.json") {
  const TokenizerCopy copy("electra-saved");  // whose tokenizer.json lowers the case
  const Ids lowered = copy.load()->pieces("La");
  copy.set("tokenizer_config.json", "/do_lower_case", false);
  CHECK(copy.load()->pieces("La") != lowered);
  copy.set("tokenizer_config.json", "/tokenizer_class", "PreTrainedTokenizerFast");
  CHECK(copy.load()->pieces("La") == lowered);
}

TEST_CASE("an older tokenizer.json has no model type, and its merges as strings") {
  const std::string name = GENERATE("modernbert", "electra-saved", "xlm-roberta-saved");
  const TokenizerCopy copy(name);
  nlohmann::json model = copy.read("tokenizer.json")["model"];
  model.erase("type");
  if (model.contains("merges")) {
    for (auto& merge : model["merges"])
      merge = merge[0].get<std::string>() + ' ' + merge[1].get<std::string>();
  }
  copy.set("tokenizer.json", "/model", model);
  check_ids(*copy.load(), read_reference("tokens", name));
}

TEST_CASE("added tokens are read from tokenizer_config.json, and left out past the embedding table") {
  const TokenizerCopy copy("distilbert-vocab");
  const Ids in_pieces = copy.load()->pieces("covid19");
  copy.write("tokenizer_config.json", R"({"added_tokens_decoder": {"300": {"content": "covid19"}}})");
  CHECK(copy.load()->pieces("COVID19") == Ids{300});
  copy.set("config.json", "/vocab_size", 300);
  CHECK(copy.load()->pieces("COVID19") == in_pieces);
}

TEST_CASE("a labeller of release 0.1 keeps its ids: it was trained without added tokens") {
  const TokenizerCopy copy("bert-vocab");
  CHECK(copy.load()->pieces("covid19") == Ids{300});
  copy.write("labeller.json", "{}");
  CHECK(copy.load()->pieces("covid19") != Ids{300});
}

TEST_CASE("what kdlab lacks is refused by name") {
  const auto [file, pointer, value] = GENERATE(table<std::string, std::string, std::string>({
      {"tokenizer.json", "/normalizer/type", "Transliterate"},
      {"tokenizer.json", "/pre_tokenizer/type", "UnicodeScripts"},
      {"tokenizer.json", "/model/type", "WordLevel"},
      {"tokenizer_config.json", "/tokenizer_class", "BertJapaneseTokenizer"},
  }));
  const TokenizerCopy copy(GENERATE("electra-saved", "xlm-roberta-saved", "unigram-bytes"));
  copy.set(file, pointer, value);
  CHECK_THAT(refusal([&] { copy.load(); }), ContainsSubstring("'" + value + "' is not supported"));
}

TEST_CASE("a class that only config.json names is refused too") {
  const TokenizerCopy copy("xlm-roberta-spm");
  copy.set("config.json", "/tokenizer_class", "PhobertTokenizer");
  CHECK_THAT(refusal([&] { copy.load(); }), ContainsSubstring("PhobertTokenizer"));
}

TEST_CASE("a tokenizer that contradicts itself or its encoder is refused") {
  const auto [file, pointer, value, message] =
      GENERATE(table<std::string, std::string, nlohmann::json, std::string>({
          {"config.json", "/vocab_size", 100, "vocab_size"},
          {"tokenizer.json", "/model/merges/0/0", "absent", "lacks 'absent"},
          {"tokenizer.json", "/model/dropout", 0.1, "dropout"},
          {"tokenizer.json", "/model/vocab/a", -1, "the id -1"},
          {"tokenizer.json", "/post_processor/type", "Reverse", "'Reverse'"},
          {"tokenizer.json", "/post_processor/special_tokens/[CLS]/ids/0", 9999, "9999"},
          {"tokenizer.json", "/post_processor/single/3", "more", "each side"},
      }));
  const TokenizerCopy copy("modernbert");
  copy.set(file, pointer, value);
  CHECK_THAT(refusal([&] { copy.load(); }), ContainsSubstring(message));
}

TEST_CASE("a truncated file is refused by name") {
  const auto [name, file] = GENERATE(table<std::string, std::string>({{"modernbert", "tokenizer.json"},
                                                                      {"modernbert", "tokenizer_config.json"},
                                                                      {"roberta-merges", "vocab.json"},
                                                                      {"deberta-spm", "spm.model"}}));
  const TokenizerCopy copy(name);
  const std::string whole = read_file(copy / file);
  for (std::size_t size = 0; size + 1 < whole.size(); size += 1 + whole.size() / 40) {
    copy.write(file, whole.substr(0, size));
    CHECK_THAT(refusal([&] { copy.load(); }), ContainsSubstring(file + " is damaged"));
  }
}

TEST_CASE("a missing or broken tokenizer is an input error") {
  const TempDir folder;
  folder.write(GENERATE("notes.txt", "vocab.txt", "vocab.json", "sentencepiece.bpe.model", "tokenizer.json"),
               GENERATE("", "not a tokenizer\n", "{}"));
  CHECK_THROWS_AS(load_tokenizer(folder.path()), InputError);
}

}  // namespace
}  // namespace kdlab::test

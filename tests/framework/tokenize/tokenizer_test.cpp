#include "framework/tokenize/tokenizer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/encoders.h"
#include "tests/support/references.h"

namespace kdlab::test {
namespace {

using Ids = std::vector<int>;

TEST_CASE("token ids equal Transformers'") {
  const std::string model = GENERATE(as<std::string>(), xlm_roberta, multilingual_bert);
  const auto tokenizer = load_tokenizer(cached_encoder(model));
  const nlohmann::json reference = read_reference("tokens", model);
  CHECK(tokenizer->begin_id() == reference["begin"].get<int>());
  CHECK(tokenizer->end_id() == reference["end"].get<int>());
  CHECK(tokenizer->mask_id() == (model == xlm_roberta ? 250001 : 103));  // as in their tokenizer.json
  for (const auto& [word, ids] : reference["words"].get<std::vector<std::pair<std::string, Ids>>>()) {
    CAPTURE(model, word);
    CHECK(tokenizer->pieces(word) == (ids.empty() ? Ids{reference["unknown"].get<int>()} : ids));
  }
}

TEST_CASE("a word that spells a special piece stays text") {
  const auto tokenizer =
      load_tokenizer(cached_encoder(GENERATE(as<std::string>(), xlm_roberta, multilingual_bert)));
  for (const char* word : {"<s>", "</s>", "[CLS]", "[SEP]"}) {
    for (const int id : tokenizer->pieces(word)) {
      CHECK((id != tokenizer->begin_id() && id != tokenizer->end_id()));
    }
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

TEST_CASE("a missing or broken tokenizer is an input error") {
  const TempDir folder;
  folder.write(GENERATE("notes.txt", "vocab.txt", "sentencepiece.bpe.model"),
               GENERATE("", "not a tokenizer\n"));
  CHECK_THROWS_AS(load_tokenizer(folder.path()), InputError);
}

}  // namespace
}  // namespace kdlab::test

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <map>

#include "tests/framework/tokenize/small_tokenizers.h"
#include "tests/support/references.h"

namespace kdlab::test {
namespace {

/// The ids that the `tokenizers` library gives a file's added tokens. It ignores the ids that are written: a
/// token that is no piece of the model gets the next free one.
std::map<std::string, int> ids_of_added_tokens(const std::filesystem::path& folder) {
  const nlohmann::json file = nlohmann::json::parse(read_file(folder / "tokenizer.json"));
  const nlohmann::json& vocabulary = file["model"]["vocab"];
  std::map<std::string, int> pieces, added;
  if (vocabulary.is_object()) {
    pieces = vocabulary;
  } else {
    for (int id = 0; const nlohmann::json& piece : vocabulary) pieces[piece[0]] = id++;
  }
  for (int next = std::ssize(vocabulary); const nlohmann::json& token : file["added_tokens"]) {
    const std::string content = token["content"];
    REQUIRE_FALSE(added.contains(content));
    added[content] = pieces.contains(content) ? pieces[content] : next++;
    CHECK(token["id"] == added[content]);
  }
  return added;
}

TEST_CASE("a saved tokenizer gives the same ids, and has its markers where the embeddings are") {
  const std::filesystem::path source = GENERATE(from_range(small_tokenizers()));
  CAPTURE(source);
  const TempDir first, second;
  save_tokenizer(first.path(), source, {"<head>", "</head>"}, 512);  // a padded embedding table
  CHECK(ids_of_added_tokens(first.path()).at("<head>") == 512);
  CHECK(ids_of_added_tokens(first.path()).at("</head>") == 513);
  const auto saved = load_tokenizer(first.path());
  check_ids(*saved, read_reference("tokens", source));
  CHECK(saved->pieces("<head>") == load_tokenizer(source)->pieces("<head>"));

  save_tokenizer(second.path(), first.path(), {"<head>", "</head>"}, 514);  // trained again, with new markers
  CHECK(ids_of_added_tokens(second.path()).at("<head>") == 514);
  check_ids(*load_tokenizer(second.path()), read_reference("tokens", source));
}

TEST_CASE("markers do not depend on the added_tokens_decoder of the source") {
  const TokenizerCopy source("distilbert-vocab");
  source.write("tokenizer_config.json", R"({"added_tokens_decoder": {"300": {"content": "covid19"}}})");
  const TempDir folder;
  save_tokenizer(folder.path(), source.path(), {"<head>"}, 301);
  CHECK(ids_of_added_tokens(folder.path()).at("<head>") == 301);
  CHECK_FALSE(
      nlohmann::json::parse(read_file(folder / "tokenizer_config.json")).contains("added_tokens_decoder"));
}

TEST_CASE("a marker whose name is a piece of the model gets another") {
  const TempDir folder;
  save_tokenizer(folder.path(), small_tokenizer("distilbert-vocab"), {"la"}, 300);
  CHECK(ids_of_added_tokens(folder.path()).at("la_") == 300);
}

}  // namespace
}  // namespace kdlab::test

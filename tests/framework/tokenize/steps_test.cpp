#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "framework/tokenize/normalizer.h"
#include "framework/tokenize/pre_tokenizer.h"
#include "tests/support/references.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

/// Runs `check` with each recorded step of a kind, each text, and what the `tokenizers` library made of it.
void each_recorded_step(const char* kind, auto check) {
  const nlohmann::json reference = read_reference("steps", "tokenizers");
  for (const nlohmann::json& step : reference.at(kind)) {
    const std::string description = step[0].dump();
    for (int i = 0; const std::string text : reference["texts"]) {
      CAPTURE(description, text);
      check(boost::json::parse(description), text, step[1][i++]);
    }
  }
}

TEST_CASE("each normalizer equals that of the tokenizers library") {
  each_recorded_step("normalizers",
                     [](const auto& step, const std::string& text, const std::string& expected) {
                       CHECK(subword::make_normalizer(step)(text) == expected);
                     });
}

TEST_CASE("each pre-tokenizer equals that of the tokenizers library") {
  each_recorded_step("pre_tokenizers",
                     [](const auto& step, const std::string& text, const nlohmann::json& expected) {
                       CHECK(subword::make_pre_tokenizer(step)(text, subword::Position::first) ==
                             expected.get<std::vector<std::string>>());
                     });
}

TEST_CASE("a step with damaged settings is refused") {
  const auto refused = [](const char* step) {
    return refusal([&] { subword::make_normalizer(boost::json::parse(step)); });
  };
  using Catch::Matchers::ContainsSubstring;
  CHECK_THAT(refused(R"({"type": "Precompiled", "precompiled_charsmap": "/////w=="})"),
             ContainsSubstring("damaged"));
  CHECK_THAT(refused(R"({"type": "Replace", "pattern": {"Regex": "a["}, "content": ""})"),
             ContainsSubstring("'a['"));
  CHECK_THAT(refused(R"({"type": "Strip", "strip_left": 1})"), ContainsSubstring("strip_left"));
}

}  // namespace
}  // namespace kdlab::test

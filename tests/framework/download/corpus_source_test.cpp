#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/official_corpus.h"
#include "framework/download/sources.h"
#include "tests/framework/download/local_server.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// An empty cache, and a local server in the place of the corpus's repository.
struct MockRepository {
  explicit MockRepository(std::function<Reply(const Received&)> answer) : server(std::move(answer)) {}

  LocalServer server;
  TempDir cache;
  ScopedVariable variables[5] = {{"KDLAB_RETRIES", "0"},
                                 {"KDLAB_CORPUS_URL", server.url()},
                                 {"XDG_CACHE_HOME", cache.path()},
                                 {"KDLAB_CORPUS", ""},
                                 {"no_proxy", "*"}};
};

TEST_CASE("the official corpus is downloaded once, and a changed file again") {
  const std::string original = official_corpus();
  const MockRepository mock(
      [&](const Received& request) { return Reply{200, "", read_file(original + request.path)}; });
  const std::filesystem::path folder = fetch_corpus({});
  write_file(folder / "ref/develop/cord.50.ann", "edited");
  CHECK(fetch_corpus({}) == folder);
  CHECK(mock.server.log().size() == std::size(official_corpus_files) + 1);
  for (const char* part : {"/ref", "/eval"}) {
    CHECK(run_program({"diff", "-r", original + part, folder.string() + part}).status == 0);
  }
}

TEST_CASE("a failed corpus download keeps no file and names the way out") {
  Reply reply = GENERATE(Reply{404}, Reply{200, "", "<html>Please log in</html>"});
  const MockRepository mock([&](const Received&) { return reply; });
  CHECK_THROWS_WITH(fetch_corpus({}),
                    ContainsSubstring(mock.server.url()) && ContainsSubstring("KDLAB_CORPUS"));
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(mock.cache / "kdlab/ehealthkd-2021")) {
    CHECK(entry.is_directory());
  }
}

TEST_CASE("a local corpus needs no download") {
  const MockRepository mock([](const Received&) { return Reply{404}; });
  const std::filesystem::path sample = fetch_corpus({.corpus = "sample"});
  CHECK(std::filesystem::equivalent(sample, source_path("datasets/sample")));
  CHECK(fetch_corpus({.corpus = sample}) == sample);
  CHECK_THROWS_AS(fetch_corpus({.corpus = mock.cache / "missing"}), InputError);
  const ScopedVariable copy("KDLAB_CORPUS", sample);
  CHECK(fetch_corpus({}) == sample);
  const ScopedVariable too_deep("KDLAB_CORPUS", sample / "ref");
  CHECK_THROWS_AS(fetch_corpus({}), InputError);
  CHECK(mock.server.log().empty());
}

}  // namespace
}  // namespace kdlab::test

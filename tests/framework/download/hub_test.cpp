#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>
#include <future>
#include <map>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/sources.h"
#include "tests/framework/download/local_server.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::MessageMatches;

struct HubFile {
  std::string content;
  std::string hash;  // from git hash-object, or from sha256sum for a large file
};

/// A hub with one model that answers as the real one does: small files lie behind a relative redirection, and
/// the weights on a storage server whose ETag looks like a SHA-256.
struct MockHub {
  std::string commit = std::string(40, 'c');
  std::map<std::string, HubFile> files = {
      {"config.json", {R"({"model_type": "bert"})", "46332c50668921e90868a1d44a2550bb60ffdb1d"}},
      {"vocab.txt", {"[UNK]\n", "57ee3d5082d3f4a5958651b778322537d562b169"}},
      {"model.safetensors",
       {"many weights", "e60d47c905d5cb619cfcaf3438ccd0c0f627cf2262d6df60772751b0600caa6c"}}};
  const HubFile other_architecture = {R"({"model_type": "gpt2"})",
                                      "7eb84e812bad01767dcf9cf8a2d84ef428949cad"};
  Reply weights = {200, std::format("ETag: \"{}\"\r\n", std::string(64, 'e')), "many weights"};
  int refusal = 0;

  Reply answer(const Received& request) const {
    if (refusal) return {refusal};
    if (request.path.starts_with("/old-name/"))
      return {307, "Location: /lab/model" + request.path.substr(9) + "\r\n"};
    const std::string name = fs::path(request.path).filename();
    if (request.path.starts_with("/small/")) return {200, "", files.at(name).content};
    if (!request.path.starts_with("/lab/model/resolve/")) return {404};
    const std::string at_commit = "X-Repo-Commit: " + commit + "\r\n";
    if (!files.contains(name)) return {404, at_commit};
    const std::string place = name == "model.safetensors" ? storage.url() + "/large" : "/small/" + name;
    return {302, std::format("{}X-Linked-Etag: \"{}\"\r\nLocation: {}\r\n", at_commit, files.at(name).hash,
                             place)};
  }

  LocalServer storage{[this](const Received&) { return weights; }};
  LocalServer hub{[this](const Received& request) { return answer(request); }};
  TempDir home;
  fs::path cache = home / "hub/models--lab--model";
  ScopedVariable variables[9] = {
      {"HF_ENDPOINT", hub.url()},    {"HF_HOME", home.path()}, {"HF_HUB_CACHE", ""},
      {"HUGGINGFACE_HUB_CACHE", ""}, {"HF_HUB_OFFLINE", ""},   {"TRANSFORMERS_OFFLINE", ""},
      {"HF_TOKEN", "secret"},        {"HF_TOKEN_PATH", ""},    {"no_proxy", "*"}};
};

TEST_CASE_METHOD(MockHub, "an encoder lands in huggingface_hub's cache layout") {
  const EncoderFiles fetched = fetch_encoder({"lab/model"});
  CHECK(fetched.commit == commit);
  CHECK(fetched.folder == cache / "snapshots" / commit);
  CHECK(read_file(cache / "refs/main") == commit);
  CHECK(fs::exists(cache / ".no_exist" / commit / "tokenizer_config.json"));
  for (const auto& [name, file] : files) {
    CHECK(read_file(fetched.folder / name) == file.content);
    CHECK(fs::read_symlink(fetched.folder / name) == "../../blobs/" + file.hash);
  }
}

TEST_CASE_METHOD(MockHub, "the revision is resolved once, and a cached encoder needs no request") {
  fetch_encoder({"lab/model"});
  const std::vector<Received> log = hub.log();
  CHECK(std::ranges::count_if(log, [](auto& r) { return r.path.find("/main/") != std::string::npos; }) == 1);
  CHECK(fetch_encoder({"lab/model"}).commit == commit);
  CHECK(fetch_encoder({"lab/model", commit}).commit == commit);
  CHECK(hub.log().size() == log.size());
}

TEST_CASE_METHOD(MockHub, "another revision shares the files that did not change") {
  fetch_encoder({"lab/model"});
  commit = std::string(40, 'd');
  CHECK(read_file(fetch_encoder({"lab/model", "refs/pr/1"}).folder / "model.safetensors") == "many weights");
  CHECK(storage.log().size() == 1);
}

TEST_CASE_METHOD(MockHub, "a renamed model is followed") {
  CHECK(fetch_encoder({"old-name"}).commit == commit);
}

TEST_CASE_METHOD(MockHub, "the token goes to the hub and not to its storage server") {
  const bool from_file = GENERATE(false, true);
  home.write("token", "saved\n");
  const ScopedVariable token("HF_TOKEN", from_file ? "" : "secret");
  const ScopedVariable older_name("HUGGING_FACE_HUB_TOKEN", "");
  fetch_encoder({"lab/model"});
  for (const Received& request : hub.log()) {
    CHECK_THAT(request.headers, ContainsSubstring(from_file ? "Bearer saved\r\n" : "Bearer secret\r\n"));
  }
  REQUIRE(storage.log().size() == 1);
  CHECK_THAT(storage.log()[0].headers, !ContainsSubstring("Bearer"));
}

TEST_CASE_METHOD(MockHub, "a failed download leaves nothing behind, and can be repeated") {
  const auto [reply, message] =
      GENERATE(table<Reply, std::string>({{{200, "", "many wrights"}, "damaged"},
                                          {{200, "", "many weights", true}, "cannot download"},
                                          {{503}, "503"}}));
  const Reply sound = std::exchange(weights, reply);
  CHECK_THROWS_WITH(fetch_encoder({"lab/model"}), ContainsSubstring(message));
  CHECK(std::distance(fs::directory_iterator(cache / "blobs"), {}) == 2);
  weights = sound;
  CHECK(read_file(fetch_encoder({"lab/model"}).folder / "model.safetensors") == "many weights");
}

TEST_CASE_METHOD(MockHub, "simultaneous fetches download the weights once") {
  std::vector<std::future<EncoderFiles>> fetches(4);
  for (auto& fetch : fetches)
    fetch = std::async(std::launch::async, fetch_encoder, EncoderConfig{"lab/model"});
  for (auto& fetch : fetches) CHECK(read_file(fetch.get().folder / "model.safetensors") == "many weights");
  CHECK(storage.log().size() == 1);
}

TEST_CASE_METHOD(MockHub, "names that point outside the cache are refused") {
  SECTION("from the user") {
    CHECK_THROWS_AS(fetch_encoder({"../no-such-model"}), InputError);
    CHECK_THROWS_AS(fetch_encoder({"lab/model", "../../../outside"}), InputError);
    CHECK_THROWS_AS(fetch_encoder({"lab/model", home / "outside"}), InputError);
    CHECK(hub.log().empty());
  }
  SECTION("from the hub") {
    (GENERATE(false, true) ? commit : files["config.json"].hash) = "../../../outside";
    CHECK_THROWS_WITH(fetch_encoder({"lab/model"}), ContainsSubstring("is not a hash"));
  }
  CHECK_FALSE(fs::exists(home / "outside"));
}

TEST_CASE_METHOD(MockHub, "an encoder that cannot be used is refused before its weights are fetched") {
  std::string model = "lab/model";
  std::string message;
  SECTION("unknown") { message = model = "lab/misspelt"; }
  SECTION("gated") {
    refusal = 401;
    message = "HF_TOKEN";
  }
  SECTION("another architecture") {
    files["config.json"] = other_architecture;
    message = "'gpt2'";
  }
  SECTION("no vocabulary") {
    files.erase("vocab.txt");
    message = "has no vocab.txt";
  }
  CHECK_THROWS_MATCHES(fetch_encoder({model}), InputError, MessageMatches(ContainsSubstring(message)));
  CHECK(storage.log().empty());
}

TEST_CASE_METHOD(MockHub, "HF_HUB_OFFLINE and HF_HUB_CACHE are honoured") {
  const ScopedVariable elsewhere("HF_HUB_CACHE", home / "elsewhere");
  {
    const ScopedVariable offline("HF_HUB_OFFLINE", "True");
    CHECK_THROWS_WITH(fetch_encoder({"lab/model"}), ContainsSubstring("HF_HUB_OFFLINE"));
    CHECK(hub.log().empty());
  }
  CHECK(fetch_encoder({"lab/model"}).folder == home / "elsewhere/models--lab--model/snapshots" / commit);
}

TEST_CASE_METHOD(MockHub, "a local encoder is identified by its files") {
  for (const auto& [name, file] : files) home.write("local/" + name, file.content);
  const std::string before = fetch_encoder({home / "local"}).commit;
  fs::rename(home / "local", home / "moved");
  CHECK(fetch_encoder({home / "moved"}).commit == before);
  home.write("moved/model.safetensors", "other weights");
  CHECK(fetch_encoder({home / "moved"}).commit != before);
  fs::remove(home / "moved/model.safetensors");
  CHECK_THROWS_WITH(fetch_encoder({home / "moved"}), ContainsSubstring("has no model.safetensors"));
  CHECK(fetch_encoder({"tiny-random"}).random);
  CHECK(hub.log().empty());
}

}  // namespace
}  // namespace kdlab::test

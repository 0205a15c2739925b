#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>
#include <future>
#include <map>
#include <optional>
#include <set>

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
  Reply weights = {200, std::format("ETag: \"{}\"\r\n", std::string(64, 'e')), "many weights"};
  std::function<std::optional<Reply>(const Received&)> intercept = [](auto&) { return std::nullopt; };

  Reply answer(const Received& request) const {
    if (const auto reply = intercept(request)) return *reply;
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

  /// Adds files whose ETag is no hash. Each holds its own name.
  void add(std::initializer_list<const char*> names) {
    for (const char* name : names) files[name] = {name, "W/a/b"};
  }

  LocalServer storage{[this](const Received&) { return weights; }};
  LocalServer hub{[this](const Received& request) { return answer(request); }};
  TempDir home;
  fs::path cache = home / "hub/models--lab--model";
  ScopedVariable variables[11] = {{"KDLAB_RETRIES", "2"},     {"HF_HUB_DISABLE_IMPLICIT_TOKEN", ""},
                                  {"HF_ENDPOINT", hub.url()}, {"HF_HOME", home.path()},
                                  {"HF_HUB_CACHE", ""},       {"HUGGINGFACE_HUB_CACHE", ""},
                                  {"HF_HUB_OFFLINE", ""},     {"TRANSFORMERS_OFFLINE", ""},
                                  {"HF_TOKEN", "secret"},     {"HF_TOKEN_PATH", ""},
                                  {"no_proxy", "*"}};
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
  const auto [reply, message] = GENERATE(table<Reply, std::string>(
      {{{200, "", "many wrights"}, "damaged"}, {{404}, "404"}, {{503, "Retry-After: 0\r\n"}, "503"}}));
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
    commit = "../../../outside";
    CHECK_THROWS_WITH(fetch_encoder({"lab/model"}), ContainsSubstring("is not a hash"));
  }
  SECTION("from an index of shards") {
    files.erase("model.safetensors");
    files["model.safetensors.index.json"] = {R"({"weight_map": {"a": "../../../../outside"}})"};
    CHECK_THROWS_WITH(fetch_encoder({"lab/model"}), ContainsSubstring("not a file beside it"));
  }
  CHECK_FALSE(fs::exists(home / "outside"));
}

TEST_CASE_METHOD(MockHub, "an encoder that cannot be used is refused before its weights are fetched") {
  std::string model = "lab/model";
  std::string message;
  SECTION("unknown") { message = model = "lab/misspelt"; }
  SECTION("gated") {
    intercept = [](auto&) { return Reply{401}; };
    message = "your token is valid and has access";
  }
  SECTION("another architecture") {
    files["config.json"] = {R"({"model_type": "gpt2"})"};
    message = "'gpt2'";
  }
  SECTION("a decoder") {
    files["config.json"] = {R"({"model_type": "bert", "is_decoder": true})"};
    message = "is_decoder";
  }
  SECTION("no vocabulary") {
    files.erase("vocab.txt");
    message = "has no tokenizer.json, nor vocab.txt";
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

TEST_CASE_METHOD(MockHub, "a busy hub is asked again") {
  std::vector<int> refusals{503, 429};
  intercept = [&](const Received&) -> std::optional<Reply> {
    if (refusals.empty()) return std::nullopt;
    const int status = refusals.back();
    refusals.pop_back();
    return Reply{status, "Retry-After: 0\r\n"};
  };
  CHECK(fetch_encoder({"lab/model"}).commit == commit);
  CHECK(refusals.empty());
}

TEST_CASE_METHOD(MockHub, "a stale token gets the hub's message, and can be held back") {
  intercept = [](const Received& request) -> std::optional<Reply> {
    if (request.headers.find("Bearer") == std::string::npos) return std::nullopt;
    return Reply{401, "X-Error-Message: Invalid credentials in Authorization header\r\n"};
  };
  CHECK_THROWS_WITH(fetch_encoder({"lab/model"}), ContainsSubstring("Invalid credentials") &&
                                                      ContainsSubstring("HF_HUB_DISABLE_IMPLICIT_TOKEN") &&
                                                      !ContainsSubstring("set HF_TOKEN"));
  const ScopedVariable without("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  CHECK(fetch_encoder({"lab/model"}).commit == commit);
  intercept = [](auto&) { return Reply{401}; };
  CHECK_THROWS_WITH(fetch_encoder({"lab/private"}), ContainsSubstring("set HF_TOKEN"));
}

TEST_CASE_METHOD(MockHub, "an ETag that is no hash is opaque, even if two files share it") {
  const std::string etag = GENERATE("65a1f-3c", "../../../outside", "");
  for (auto& [name, file] : files) file.hash = etag;
  const fs::path folder = fetch_encoder({"lab/model"}).folder;
  for (const auto& [name, file] : files) {
    CHECK(read_file(folder / name) == file.content);
    CHECK(fs::canonical(folder / name).parent_path() == fs::canonical(cache / "blobs"));
  }
}

TEST_CASE_METHOD(MockHub, "only the best tokenizer and weights are fetched") {
  using Names = std::set<std::string>;
  Names expected{"config.json", "vocab.txt"};
  const auto shard = [&](const std::string& index) {
    files.erase("model.safetensors");
    files[index] = {R"({"weight_map": {"a": "one", "b": "two", "c": "one"}})"};
    add({"one", "two"});
    expected.insert({index, "one", "two"});
  };
  SECTION("tokenizer.json and safetensors") {
    add({"tokenizer.json", "added_tokens.json", "pytorch_model.bin"});
    expected = {"config.json", "tokenizer.json", "added_tokens.json", "model.safetensors"};
  }
  SECTION("merges") {
    files.erase("vocab.txt");
    add({"vocab.json", "merges.txt"});
    expected = {"config.json", "vocab.json", "merges.txt", "model.safetensors"};
  }
  SECTION("SentencePiece and PyTorch") {
    files.erase("vocab.txt");
    files.erase("model.safetensors");
    add({"spm.model", "pytorch_model.bin"});
    expected = {"config.json", "spm.model", "pytorch_model.bin"};
  }
  SECTION("shards of safetensors") {
    add({"pytorch_model.bin"});
    shard("model.safetensors.index.json");
  }
  SECTION("shards of PyTorch") { shard("pytorch_model.bin.index.json"); }
  Names fetched;
  for (const fs::path& file : fs::directory_iterator(fetch_encoder({"lab/model"}).folder))
    fetched.insert(file.filename());
  CHECK(fetched == expected);
}

TEST_CASE_METHOD(MockHub, "a cache that release 0.1 filled needs no request") {
  write_file(cache / "refs/main", commit);
  write_file(cache / "snapshots" / commit / "config.json", R"({"model_type": "xlm-roberta"})");
  for (const char* file : {"sentencepiece.bpe.model", "model.safetensors"})
    write_file(cache / "snapshots" / commit / file, "");
  CHECK(fetch_encoder({"lab/model"}).commit == commit);
  CHECK(hub.log().empty());
}

TEST_CASE_METHOD(MockHub, "a folder that release 0.1 accepted keeps its hash") {
  for (const auto& [name, file] : files) home.write("local/" + name, file.content);
  home.write("local/tokenizer_config.json", "{}");
  home.write("local/tokenizer.json", "{}");
  CHECK(fetch_encoder({home / "local"}).commit ==
        "9c625d937468b3832f19752599076601ac8b3346b727ac6cfdebd6112c251f6b");
  home.write("local/config.json", R"({"model_type": "xlm-roberta"})");
  home.write("local/sentencepiece.bpe.model", "pieces");
  CHECK(fetch_encoder({home / "local"}).commit ==
        "652a0fed1dc4978fc1032db3bc82466b37948d6646eea705e1cceb8c38da58a9");
}

TEST_CASE_METHOD(MockHub, "each file that is read is in the hash of any other folder") {
  home.write("local/config.json", files["config.json"].content);
  home.write("local/pytorch_model.bin.index.json", R"({"weight_map": {"a": "shard"}})");
  const std::vector<std::string> names{"tokenizer.json", "tokenizer_config.json", "shard"};
  for (const std::string& name : names) home.write("local/" + name, "before");
  std::set<std::string> hashes{fetch_encoder({home / "local"}).commit};
  for (const std::string& name : names) {
    home.write("local/" + name, "after");
    CHECK(hashes.insert(fetch_encoder({home / "local"}).commit).second);
  }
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

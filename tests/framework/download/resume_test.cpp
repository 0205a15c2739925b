#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <deque>
#include <format>
#include <future>
#include <latch>
#include <random>
#include <sstream>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/download_progress.h"
#include "framework/download/retry.h"
#include "framework/download/verified.h"
#include "tests/framework/download/local_server.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// A server with one file, which first goes through a list of mishaps. Every answer asks for no wait.
struct UnreliableServer {
  struct Mishap {
    int status = 0;   // a refusal, or else
    double sent = 1;  // a cut after this share of what was asked for
  };

  UnreliableServer() {
    std::mt19937 random(1);
    for (char& byte : content) byte = static_cast<char>(random());
  }

  Reply answer(const Received& request) {
    const Mishap mishap = mishaps.empty() ? Mishap() : mishaps.front();
    if (!mishaps.empty()) mishaps.pop_front();
    Reply reply =
        mishap.status ? Reply{mishap.status} : ranged(honours_range ? request : Received(), content);
    reply.headers += "Retry-After: 0\r\n";
    reply.sent = mishap.sent;
    bytes_sent += static_cast<std::size_t>(reply.body.size() * reply.sent);
    return reply;
  }

  void download() const { download_verified({server.url()}, file, sha256(content), folder / "lock"); }
  long files_left() const {
    return std::distance(std::filesystem::directory_iterator(file.parent_path()), {});
  }

  std::string content = std::string(100'000, '\0');
  std::deque<Mishap> mishaps;
  bool honours_range = true;
  std::size_t bytes_sent = 0;
  LocalServer server{[this](const Received& request) { return answer(request); }};
  TempDir folder;
  std::filesystem::path file = folder / "blobs/weights";
  ScopedVariable variables[2] = {{"KDLAB_RETRIES", ""}, {"no_proxy", "*"}};
};

TEST_CASE_METHOD(UnreliableServer,
                 "a download survives a 429, a 503 and a cut at 90%, fetching only the rest") {
  mishaps = {{.status = 429}, {.status = 503}, {.sent = 0.9}};
  download();
  CHECK(read_file(file) == content);
  REQUIRE(server.log().size() == 4);
  CHECK_THAT(server.log().back().headers, ContainsSubstring("Range: bytes=90000-\r\n"));
  CHECK(bytes_sent == content.size());
  CHECK(files_left() == 1);
}

TEST_CASE_METHOD(UnreliableServer, "no byte is fetched twice, however often the connection is cut") {
  std::mt19937 random(GENERATE(1, 2, 3));
  for (int cut = 0; cut < 12; ++cut) {
    if (random() % 2) mishaps.push_back({.status = 502});
    mishaps.push_back({.sent = (1 + random() % 40) / 100.0});
  }
  download();
  CHECK(read_file(file) == content);
  CHECK(bytes_sent == content.size());
}

TEST_CASE_METHOD(UnreliableServer, "a server that ignores Range sends the file again") {
  honours_range = false;
  mishaps = {{.sent = 0.9}};
  download();
  CHECK(read_file(file) == content);
}

TEST_CASE_METHOD(UnreliableServer, "retries are bounded") {
  SECTION("refusals") {
    mishaps.assign(100, {.status = 503});
    CHECK_THROWS_WITH(download(), ContainsSubstring("HTTP 503"));
    CHECK(server.log().size() == 6);
  }
  SECTION("cuts that get no further") {
    honours_range = false;
    mishaps.assign(100, {.sent = 0.5});
    CHECK_THROWS_WITH(download(), ContainsSubstring("cannot download"));
    CHECK(server.log().size() == 11);  // each retry asks for the rest, and then for all
  }
  SECTION("a lasting refusal") {
    mishaps = {{.status = 403}};
    CHECK_THROWS_WITH(download(), ContainsSubstring("HTTP 403"));
    CHECK(server.log().size() == 1);
  }
  SECTION("a bound that is no number") {
    const ScopedVariable retries("KDLAB_RETRIES", "many");
    CHECK_THROWS_AS(download(), InputError);
  }
  CHECK_FALSE(exists(file));
}

TEST_CASE_METHOD(UnreliableServer, "a later download goes on from where one failed") {
  mishaps = {{.sent = 0.9}, {.status = 403}};
  CHECK_THROWS(download());
  download();
  CHECK(read_file(file) == content);
  CHECK(bytes_sent == content.size());
  CHECK(files_left() == 1);
}

TEST_CASE_METHOD(UnreliableServer, "an earlier download that is damaged, whole or too long does no harm") {
  write_file(file.string() + ".kdlab-0.incomplete",
             GENERATE_REF(std::string("damaged"), content, content + "!"));
  download();
  CHECK(read_file(file) == content);
  CHECK(files_left() == 1);
}

TEST_CASE_METHOD(UnreliableServer, "downloads that no lock keeps apart have files of their own") {
  std::latch both_started(2);
  std::latch counted(1);
  const auto answer = [&](const Received& request) {
    both_started.count_down();
    counted.wait();
    return ranged(request, content);
  };
  const LocalServer first(answer), second(answer);
  const auto start = [&](const LocalServer& from, const char* lock) {
    return std::async(std::launch::async, download_verified, HttpRequest{from.url()}, file, sha256(content),
                      folder / lock);
  };
  std::array downloads{start(first, "one lock"), start(second, "another")};
  both_started.wait();
  CHECK(files_left() == 2);
  counted.count_down();
  for (auto& download : downloads) CHECK_NOTHROW(download.get());
  CHECK(read_file(file) == content);
}

TEST_CASE("the wait that a server asks for is understood") {
  using std::chrono::seconds;
  CHECK(requested_wait({{"retry-after", "7"}}) == seconds(7));
  CHECK(requested_wait({{"retry-after", "Wed, 21 Oct 2015 07:28:00 GMT"}}) == seconds(0));
  CHECK(requested_wait({{"retry-after", "Thu, 01 Jan 2099 00:00:00 GMT"}}) > std::chrono::years(1));
  CHECK(requested_wait({{"ratelimit", R"("resolvers";r=0;t=55)"}}) == seconds(56));
  CHECK_FALSE(requested_wait({{"ratelimit", R"("resolvers";r=9;t=55)"}, {"retry-after", "soon"}}));
  const ScopedVariable usual("KDLAB_RETRIES", "");
  CHECK_THROWS_WITH(Retries().wait("busy", {{"retry-after", "3600"}}),
                    "busy; the server asks for a wait of 3600 s");
}

TEST_CASE("progress is a bar on a terminal, and a line for each quarter elsewhere") {
  const auto shown = [](bool terminal, std::int64_t total) {
    std::ostringstream out;
    {
      DownloadProgress progress(out, terminal);
      for (const int fifths : {1, 3, 3, 5}) progress.show(total * fifths / 5, total);
    }
    return out.str();
  };
  CHECK(shown(true, 50'000'000) ==
        "\r  [=====                    ]  20% of 50 MB"
        "\r  [===============          ]  60% of 50 MB"
        "\r  [=========================] 100% of 50 MB\n");
  CHECK(shown(false, 50'000'000) == "  50% of 50 MB\n 100% of 50 MB\n");
  CHECK(shown(true, 5'000).empty());
}

}  // namespace
}  // namespace kdlab::test

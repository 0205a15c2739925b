#include "framework/store/claim.h"

#include <catch2/catch_test_macros.hpp>

#include "datasets/io/files.h"
#include "tests/support/child.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

bool must_wait(const std::filesystem::path& folder) {
  try {
    const Claim claim(folder, [] { throw std::logic_error("waiting"); });
    return false;
  } catch (const std::logic_error&) {
    return true;
  }
}

TEST_CASE("a claim excludes others until it ends, however often it is probed") {
  const test::TempDir dir;
  CHECK_FALSE(is_claimed(dir / "a"));
  {
    const Claim claim(dir / "a");
    CHECK(is_claimed(dir / "a"));
    CHECK(must_wait(dir / "a"));
    CHECK(is_claimed(dir / "a"));
  }
  CHECK_FALSE(is_claimed(dir / "a"));
  CHECK_FALSE(must_wait(dir / "a"));
}

TEST_CASE("SIGKILL frees a claim at once") {
  const test::TempDir dir;
  test::Child holder([&] {
    const Claim claim(dir.path());
    dir.write("held", "");
    pause();
  });
  REQUIRE(test::eventually([&] { return exists(dir / "held"); }));
  CHECK(must_wait(dir.path()));
  holder.end(SIGKILL);
  CHECK_FALSE(is_claimed(dir.path()));
  CHECK_FALSE(must_wait(dir.path()));
}

TEST_CASE("another machine's claim holds while its heartbeat is recent") {
  const test::TempDir dir;
  const auto file = dir.write(Claim::file_name, "not-" + host_name());
  CHECK(is_claimed(dir.path()));
  CHECK(must_wait(dir.path()));
  last_write_time(file, last_write_time(file) - std::chrono::minutes(2));
  CHECK_FALSE(is_claimed(dir.path()));
  CHECK_FALSE(must_wait(dir.path()));
}

}  // namespace
}  // namespace kdlab

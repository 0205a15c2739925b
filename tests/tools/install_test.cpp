#include <catch2/catch_test_macros.hpp>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// What bash offers for the last of the words, one to a line.
std::string completions(const std::string& words) {
  const TempDir folder;
  folder.write("smoky.toml", "");
  return run_program({"bash"},
                     "cd " + shell_quoted(folder.path()) + '\n' + run_kdlab({"completion"}).out +
                         "COMP_WORDS=(kdlab " + words + ")\n" +
                         R"(COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kdlab; printf '%s\n' "${COMPREPLY[@]}")")
      .out;
}

/// A variable of the build that these tests are part of.
std::string cmake_setting(const std::string& name) {
  const std::string cache = read_file(install_prefix() / "CMakeCache.txt");
  const size_t start = cache.find('=', cache.find('\n' + name + ':')) + 1;
  return cache.substr(start, cache.find('\n', start) - start);
}

TEST_CASE("bash completes commands, options and files") {
  CHECK(completions("dat") == "data\n");
  CHECK(completions("--v") == "--version\n");
  CHECK(completions("data f") == "fetch\n");
  CHECK(completions("data fetch --json --e") == "--encoder\n");
  CHECK(completions("score --gold smo") == "smoky.toml\n");
  CHECK(completions("run basel") == "baseline\n");
}

TEST_CASE("an installation has its own bundled files and serves find_package") {
  const TempDir folder;
  const std::string cmake = cmake_setting("CMAKE_COMMAND");
  const auto succeeds = [](const std::vector<std::string>& command) {
    const CommandOutput output = run_program(command);
    INFO(output.out << output.err);
    REQUIRE(output.status == 0);
    return output.out;
  };
  succeeds({cmake, "--install", install_prefix(), "--prefix", folder / "prefix"});
  CHECK(succeeds({folder / "prefix/bin/kdlab", "data", "fetch", "--encoder", "tiny-random"}) ==
        canonical(folder / "prefix/share/kdlab/tiny-random").string() + '\n');
  CHECK(read_file(folder / "prefix/share/bash-completion/completions/kdlab") ==
        run_kdlab({"completion"}).out);

  folder.write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.28)
    project(user CXX)
    find_package(kdlab 0.2 REQUIRED)
    add_executable(user user.cpp)
    target_link_libraries(user kdlab::metrics))");
  folder.write("user.cpp", R"(
    #include <cstdio>
    #include "datasets/corpus.h"
    #include "metrics/score.h"
    int main(int, char** paths) { std::printf("%zu", split_sentences(kdlab::load_corpus(paths[1]).training).size()); })");
  succeeds({"env", "CMAKE_PREFIX_PATH=" + (folder / "prefix").string(),
            "CXX=" + cmake_setting("CMAKE_CXX_COMPILER"),
            "CXXFLAGS=" + cmake_setting("CMAKE_CXX_FLAGS_RELEASE"), cmake, "-S", folder.path(), "-B",
            folder / "build", "-GNinja", "-DCMAKE_MAKE_PROGRAM=" + cmake_setting("CMAKE_MAKE_PROGRAM")});
  succeeds({cmake, "--build", folder / "build"});
  CHECK(succeeds({folder / "build/user", folder / "prefix/share/kdlab/sample"}) == "100");
}

}  // namespace
}  // namespace kdlab::test

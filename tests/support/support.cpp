#include "tests/support/support.h"

#include <sys/wait.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>

#include "datasets/io/files.h"

namespace kdlab::test {

namespace fs = std::filesystem;

TempDir::TempDir() {
  std::string name = fs::temp_directory_path() / "kdlab-test-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, const std::string& content) const {
  write_file(path_ / name, content);
  return path_ / name;
}

fs::path source_path(const fs::path& relative) { return KDLAB_SOURCE_DIR / relative; }

fs::path binary_path(const std::string& name) { return install_prefix() / "bin" / name; }

void skip_without(const std::string& what) {
  if (std::getenv("KDLAB_TEST_ALL")) FAIL("needs " << what);
  SKIP("needs " << what);
}

fs::path official_corpus() {
  const char* folder = std::getenv("KDLAB_CORPUS");
  if (!folder) skip_without("the official corpus: set KDLAB_CORPUS");
  return folder;
}

CommandOutput run_program(const std::vector<std::string>& arguments, const std::string& input) {
  const TempDir streams;
  std::string line = "exec";
  for (const std::string& argument : arguments) line += ' ' + shell_quoted(argument);
  line += " <" + shell_quoted(streams.write("in", input)) + " >" + shell_quoted(streams / "out") + " 2>" +
          shell_quoted(streams / "err");
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): every word is quoted
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams / "out"),
          read_file(streams / "err")};
}

void need_worker() {
  if (!fs::exists(binary_path("kdlab-worker"))) SKIP("needs a build with libtorch");
}

CommandOutput run_kdlab(std::vector<std::string> arguments, const std::string& input) {
  arguments.insert(arguments.begin(), binary_path("kdlab"));
  return run_program(arguments, input);
}

}  // namespace kdlab::test

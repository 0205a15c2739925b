#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kdlab::test {

/// A new folder that is removed with all it holds when this goes out of scope.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Writes a file in the folder, with the folders above it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

/// A file of the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A built executable, such as "kdlab".
std::filesystem::path binary_path(const std::string& name);

/// Skips the test, saying what it lacks. With KDLAB_TEST_ALL set, as in CI, fails it instead.
void skip_without(const std::string& what);

/// The folder that KDLAB_CORPUS names. Skips the test without one.
std::filesystem::path official_corpus();

struct CommandOutput {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program to its end, with `input` as its standard input.
CommandOutput run_program(const std::vector<std::string>& arguments, const std::string& input = "");

/// Skips the test in a build without libtorch. Like every skip, it must not be reached from within an
/// assertion.
void need_worker();

/// Runs the built kdlab.
CommandOutput run_kdlab(std::vector<std::string> arguments, const std::string& input = "");

}  // namespace kdlab::test

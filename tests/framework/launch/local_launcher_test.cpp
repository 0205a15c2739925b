#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <fstream>

#include "datasets/io/files.h"
#include "framework/launch/shares.h"
#include "tests/support/background.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

/// A copy of kdlab whose worker is a shell script, which starts in `folder`.
struct ScriptedWorker {
  explicit ScriptedWorker(const std::string& script) {
    const auto worker =
        folder.write("bin/kdlab-worker", "#!/bin/sh\ncd " + shell_quoted(folder.path()) + '\n' + script);
    fs::permissions(worker, fs::perms::owner_all);
    fs::copy_file(test::binary_path("kdlab"), folder / "bin/kdlab");
    fs::create_directory_symlink(install_prefix() / "share", folder / "share");
    const auto config = folder.write("a.toml",
                                     "data.corpus = 'sample'\nencoder.model = 'tiny-random'\n"
                                     "sweep.parameters.entities.epochs = [1, 2]");
    sweep = {folder / "bin/kdlab", "sweep", config, "--results", folder / "results"};
  }

  test::TempDir folder;
  std::vector<std::string> sweep;
};

TEST_CASE("slots share out the cores evenly and take the GPUs in turn") {
  using Variables = std::map<std::string, std::string>;
  CHECK(slot_environment({8}, 2, 3) == Variables{{"OMP_NUM_THREADS", "2"}});
  CHECK(slot_environment({2, {"4", "6"}}, 3, 4) ==
        Variables{{"CUDA_VISIBLE_DEVICES", "6"}, {"OMP_NUM_THREADS", "1"}});
}

TEST_CASE("several jobs run workers side by side, each with its share, and their messages are passed on") {
  ScriptedWorker kdlab(R"sh(touch "share-$OMP_NUM_THREADS-$CUDA_VISIBLE_DEVICES"
for try in $(seq 600); do [ -e share-3-5 ] && [ -e share-3-7 ] && break; sleep 0.05; done
echo "progress"; echo "kdlab: saw" share-* >&2; exit 1)sh");
  kdlab.sweep.insert(kdlab.sweep.end(), {"--jobs", "2"});
  test::Background sweep(kdlab.sweep, {{"OMP_NUM_THREADS", "6"}, {"CUDA_VISIBLE_DEVICES", "5,7"}});
  CHECK(sweep.process.wait() == 1);
  CHECK_THAT(sweep.err.content(), ContainsSubstring("Trial 1 failed: saw share-3-5 share-3-7\n") &&
                                      ContainsSubstring("Trial 2 failed: saw share-3-5 share-3-7\n"));
}

TEST_CASE("Ctrl-C and SIGTERM let the worker save, and say how to go on") {
  const ScriptedWorker kdlab(
      "trap 'sleep 0.1; touch saved; exit 1' TERM\ntouch ready\nwhile sleep 0.02; do :; done");
  test::Background sweep(kdlab.sweep);
  test::wait_until("the worker runs", [&] { return exists(kdlab.folder / "ready"); });
  sweep.process.signal(GENERATE(SIGINT, SIGTERM));
  CHECK(sweep.process.wait() == 1);
  CHECK(exists(kdlab.folder / "saved"));
  CHECK_THAT(sweep.err.content(), ContainsSubstring("Trial 1 interrupted") && !ContainsSubstring("Trial 2") &&
                                      ContainsSubstring("run the same command again"));
}

TEST_CASE("a worker that ignores SIGTERM outlives neither a second Ctrl-C nor a killed kdlab") {
  const ScriptedWorker kdlab(
      "trap 'touch asked' TERM\necho $$ >new; mv new id\nwhile sleep 0.02; do :; done");
  test::Background sweep(kdlab.sweep);
  test::wait_until("the worker runs", [&] { return exists(kdlab.folder / "id"); });
  sweep.process.signal(SIGINT);
  test::wait_until("it is asked to end", [&] { return exists(kdlab.folder / "asked"); });
  const int last = GENERATE(SIGINT, SIGKILL);
  sweep.process.signal(last);
  CHECK(sweep.process.wait() == (last == SIGINT ? 1 : 128 + SIGKILL));
  const std::string command_line =
      "/proc/" + std::to_string(std::stoi(read_file(kdlab.folder / "id"))) + "/cmdline";
  test::wait_until("the worker is gone", [&] { return std::ifstream(command_line).get() == EOF; });
}

}  // namespace
}  // namespace kdlab

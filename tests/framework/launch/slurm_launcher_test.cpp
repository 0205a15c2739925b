// What is asked of Slurm's commands, which scripts stand in for here. The sweep's tests use a real Slurm.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "datasets/io/files.h"
#include "framework/launch/launcher.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::slurm_tests {
namespace {

using Catch::Matchers::ContainsSubstring;

struct ScriptedSlurm {
  ScriptedSlurm() {
    test::need_worker();
    std::filesystem::create_directory(run);
    command("scancel", "");
  }

  /// Each call is added to the file `calls`.
  void command(const std::string& name, const std::string& script) const {
    const auto file = dir.write(
        name, "#!/bin/sh\ncd " + shell_quoted(dir.path()) + "\necho " + name + " \"$@\" >>calls\n" + script);
    permissions(file, std::filesystem::perms::owner_all);
  }

  test::TempDir dir;
  std::filesystem::path run = dir / "run";
  test::ScopedVariable path{"PATH", dir.path().string() + ':' + std::getenv("PATH")};
  SlurmConfig config{.poll_seconds = 0};
};

TEST_CASE_METHOD(ScriptedSlurm, "a task stays in sight on another cluster and past the user's filters") {
  const test::ScopedVariable filter("SQUEUE_PARTITION", "other");
  command("sbatch", "echo '7;far'");
  command(
      "squeue",
      R"([ -z "$SQUEUE_PARTITION" ] && [ "$1" = --clusters=far ] && [ ! -e gone ] && printf 'CLUSTER: far\n7_0 RUNNING\n'; exit 0)");
  const auto launcher = slurm_launcher(config);
  launcher->start({run});
  for (int i = 0; i < 3; ++i) CHECK(launcher->poll().empty());
  slurm_launcher(config)->start({run});  // attaches
  const std::string calls = read_file(dir / "calls");
  CHECK(calls.find("sbatch") == calls.rfind("sbatch"));

  dir.write("gone", "");
  for (int i = 0; i < 2; ++i) launcher->poll();
  CHECK_THAT(read_file(dir / "calls"), ContainsSubstring("scancel --clusters=far --name=kdlab 7_0\nsbatch"));
}

TEST_CASE_METHOD(ScriptedSlurm, "a failed sbatch is tried again, but not for ever") {
  command("squeue", "echo 7_0 RUNNING");
  command("sbatch", "[ -e once ] && echo 7 && exit; touch once; echo 'Socket timed out' >&2; exit 1");
  const auto launcher = slurm_launcher(config);
  launcher->start({run});
  launcher->poll();
  CHECK(read_file(run / "slurm.task") == "7_0");

  command("sbatch", "echo 'Invalid partition' >&2; exit 1");
  std::filesystem::remove(run / "slurm.task");
  const auto refused = slurm_launcher(config);
  refused->start({run});
  for (int i = 1; i < config.retries; ++i) refused->poll();
  CHECK_THROWS_WITH(refused->poll(), ContainsSubstring("Invalid partition"));
}

TEST_CASE_METHOD(ScriptedSlurm, "a task's script names the caches, whatever the cluster exports") {
  const test::ScopedVariable cache("HF_HOME", "/my models"), corpus("KDLAB_CORPUS", "/corpus"),
      token("HF_TOKEN", "secret");
  command("squeue", "");
  command("sbatch", "echo 7");
  slurm_launcher(config)->start({run});
  CHECK_THAT(read_file(run / "slurm.sh"), ContainsSubstring("export HF_HOME='/my models'\n") &&
                                              ContainsSubstring("export KDLAB_CORPUS=/corpus\n") &&
                                              !ContainsSubstring("secret"));
}

}  // namespace
}  // namespace kdlab::slurm_tests

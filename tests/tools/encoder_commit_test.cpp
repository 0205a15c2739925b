#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::test {
namespace {

TEST_CASE("a run keeps its encoder's commit when the cached branch moves") {
  namespace fs = std::filesystem;
  need_worker();
  const TempDir folder;
  const ScopedVariable variables[] = {{"HF_HUB_CACHE", folder / "hub"}, {"HF_HUB_OFFLINE", "1"}};
  const fs::path cache = folder / "hub/models--lab--model";
  const std::string commit(40, 'c');
  write_file(cache / "refs/main", commit);
  fs::create_directories(cache / "snapshots");
  fs::copy(source_path("tests/references/round-trip/entities"), cache / "snapshots" / commit);
  REQUIRE(run_kdlab({"run", "smoke", "--results", folder / "results", "--set", "encoder.model=lab/model",
                     "--set", "entities.steps=4", "--set", "relations.labeller=dictionary"})
              .status == 0);

  write_file(cache / "refs/main", std::string(40, 'd'));  // as huggingface_hub does when the branch has moved
  const fs::path run = *fs::directory_iterator(folder / "results/runs");
  const CommandOutput again = run_program({binary_path("kdlab-worker"), "run", run});
  INFO(again.err);
  CHECK(again.status == 0);
  CHECK(nlohmann::json::parse(read_file(run / "info.json"))["info"]["encoder_commit"] == commit);
}

}  // namespace
}  // namespace kdlab::test

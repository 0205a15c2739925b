#include "framework/sweep/sweep_config.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "datasets/io/input_error.h"
#include "framework/launch/slurm_config.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::MessageMatches;

TEST_CASE("a [sweep] table gives choices and ranges, typed by their keys") {
  const test::TempDir folder;
  std::filesystem::create_directory(folder / "mine");
  folder.write("base.toml", "[sweep]\npruner = 'median'\nparameters.entities.words = ['whitespace']");
  const auto file = folder.write("a.toml", R"(extends = "base.toml"
[sweep]
objective = "scenario2"
[sweep.parameters]
"entities.warmup" = { low = 0, high = 1 }
entities.epochs = { low = 2, high = 6 }
entities.learning_rate = { low = 1e-5, high = 1e-3, log = true, points = 3 }
data.corpus = ["sample", "mine"]
)");
  const SweepConfig sweep = load_sweep_config(file, {"sweep.trials=7", "entities.dropout=0.3"});
  CHECK(sweep.trials == 7);
  CHECK(sweep.objective == "scenario2");
  CHECK(sweep.pruner.method == "median");
  CHECK(sweep.experiment.config.entities.training.dropout == 0.3);
  REQUIRE(keys_of(sweep.space) == Values{"data.corpus", "entities.epochs", "entities.learning_rate",
                                         "entities.warmup", "entities.words"});
  CHECK(sweep.space[0].choices == Values{"\"sample\"", '"' + canonical(folder / "mine").string() + '"'});
  CHECK(sweep.space[1].integer);
  CHECK(sweep.space[2].choices == Values{"1e-05", "1e-04", "0.001"});
  CHECK_FALSE(sweep.space[3].integer);
}

TEST_CASE("a fault in [sweep] is refused with its place") {
  const auto [lines, message] = GENERATE(table<std::string, std::string>({
      {"", "there is nothing to sweep"},
      {"trails = 3", "a.toml:2: unknown key sweep.trails; the nearest is sweep.trials"},
      {"trials = -1", "a.toml:2: sweep.trials must be a whole number"},
      {"minutes = nan", "a.toml:2: sweep.minutes must be a number"},
      {"sampler = 'bayes'", R"(a.toml:2: sweep.sampler must be "grid", "random" or "tpe")"},
      {"objective = 'testing'", R"(a.toml:2: sweep.objective must be "scenario1", )"},
      {"parameters = 3", "a.toml:2: sweep.parameters must be a table"},
      {"parameters.entities.epoch = [1]",
       "a.toml:2: unknown key entities.epoch; the nearest is entities.epochs"},
      {"parameters.entities.epochs = 3", "a.toml:2: entities.epochs must be a list of choices"},
      {"parameters.entities.epochs = []", "a.toml:2: entities.epochs must be a list of choices"},
      {"parameters.entities.epochs = [1,\n1.5]", "a.toml:3: entities.epochs must be a whole number"},
      {"parameters.entities.warmup = [1, 1.0]", "a.toml:2: entities.warmup repeats the choice 1"},
      {"parameters.entities.dropout = {low = 0, high = 2}", "a.toml:2: entities.dropout must be a number"},
      {"parameters.entities.dropout = {low = 0}", "needs both low and high"},
      {"parameters.entities.dropout = {low = 0, hihg = 0.1}", "the nearest is entities.dropout.high"},
      {"parameters.entities.dropout = {low = 0.2, high = 0.1}", "low must be below high"},
      {"parameters.entities.dropout = {low = 0, high = 0.1, log = true}", "above 0 in a log range"},
      {"parameters.entities.dropout = {low = 0, high = 0.1}", "this sweep would never end"},
      {"sampler = 'grid'\nparameters.entities.dropout = {low = 0, high = 0.1}",
       "a.toml:3: a grid needs `points`"},
      {"parameters.entities.select = {low = 0, high = 1}", "is no number"},
      {"parameters.entities = {steps = [1], epochs = [1]}", "either entities.steps or entities.epochs"},
      {"parameters.entities.steps = [1]\nparameters.'entities.steps' = [2]", "swept twice"},
      {"parameters.seed = [1, 2]", "a.toml:2: seed cannot be swept"},
      {"parameters.train_on_develop = [true]", "cannot train on it"},
  }));
  const test::TempDir folder;
  CHECK_THROWS_MATCHES(load_sweep_config(folder.write("a.toml", "[sweep]\n" + lines)), InputError,
                       MessageMatches(ContainsSubstring(message)));
}

TEST_CASE("a [slurm] table takes a time as sbatch does, and refuses faults") {
  const test::TempDir folder;
  const auto file = folder.write("a.toml", "[slurm]\ntime = 04:30:00\ngpus = 1\noptions = ['--qos=low']");
  const SlurmConfig slurm = load_slurm_config(file, {"slurm.partition=gpu"});
  CHECK(slurm.time == "04:30:00");
  CHECK(slurm.gpus == 1);
  CHECK(slurm.partition == "gpu");
  CHECK(slurm.options == Values{"--qos=low"});
  CHECK(load_slurm_config(file, {"slurm.time=90"}).time == "90");
  CHECK(load_slurm_config(file, {"slurm.time=1-00:00:00"}).time == "1-00:00:00");
  CHECK_THROWS_WITH(load_slurm_config(file, {"slurm.gpu=1"}),
                    "--set: unknown key slurm.gpu; the nearest is slurm.gpus");
  CHECK_THROWS_AS(load_slurm_config(file, {"slurm.concurrency=0"}), InputError);
  CHECK_THROWS_AS(load_slurm_config(file, {"slurm.options=['--qos', 'low']"}), InputError);
}

TEST_CASE("the bundled sweeps are valid") {
  for (const char* name : {"smoke-sweep", "paper-sweep"}) CHECK(load_sweep_config(name).space.size() > 1);
}

}  // namespace
}  // namespace kdlab

#include "framework/config/experiment.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>
#include <random>
#include <set>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/config/keys.h"
#include "framework/config/signature.h"
#include "framework/config/tables.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

using Catch::Matchers::ContainsSubstring;
using test::TempDir;

/// The message with which a config is refused.
std::string refusal(const std::filesystem::path& file, const std::vector<std::string>& overrides = {}) {
  try {
    load_experiment(file, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// Gives the key another value, whether or not the rest of the config agrees with it.
void change(const Key& key) {
  const auto other = [&]<class T>(T* value) {
    if constexpr (std::is_same_v<T, std::string>) {
      const auto& choices = key.rule.choices;
      *value = choices.empty() ? "other" : choices[*value == choices[0]];
    } else if constexpr (requires { value->clear(); }) {
      *value = {"other", "with \"quotes\""};
    } else if constexpr (std::is_same_v<T, double>) {
      *value = *value == 0 ? 0.25 : *value / 3;
    } else {
      *value = static_cast<T>(
          static_cast<int>(*value) == 1 && key.rule.low < 1 ? 0 : static_cast<int>(*value) + 1);
    }
  };
  std::visit(other, key.member);
}

TEST_CASE("later files and overrides win, key by key") {
  const TempDir dir;
  dir.write("base/a.toml",
            "name = 'a'\nseed = 4\n[entities]\nsteps = 7\nbatch_size = 3\n[relations]\nsteps = 9\n");
  const auto file =
      dir.write("b.toml", "extends = 'base/a.toml'\n[entities]\nepochs = 2\nlearning_rate = 1\n");
  const Config config = load_experiment(file, {"relations.dropout=0.25", "entities.words=whitespace"}).config;
  CHECK(config.name == "b");
  CHECK(config.seed == 4);
  CHECK(config.entities.training.batch_size == 3);
  CHECK(config.entities.training.learning_rate == 1);
  CHECK(config.entities.training.words == WordSplit::whitespace);
  CHECK(config.relations.training.dropout == 0.25);
  CHECK(std::pair(config.entities.training.steps, config.entities.training.epochs) == std::pair(0, 2));
  CHECK(std::pair(config.relations.training.steps, config.relations.training.epochs) == std::pair(9, 0));
  CHECK(with_overrides(config, {"entities.steps=5"}).entities.training.epochs == 0);
}

TEST_CASE("a string needs no quotes after --set, whatever it looks like") {
  const std::string name =
      GENERATE("12", "true", "2021-06-01", "a b", "a#b", "x=y", "it's \"so\"", "añejo\\n");
  CHECK(with_overrides({}, {"name=" + name}).name == name);
  CHECK(with_overrides({}, {"name=\"quoted\""}).name == "quoted");
}

TEST_CASE("seed and seeds replace each other") {
  const TempDir dir;
  const auto file = dir.write("a.toml", "seeds = [3, 1]\n");
  CHECK(load_experiment(file).seeds == std::vector<std::int64_t>{3, 1});
  CHECK(load_experiment(file).config.seed == 3);
  CHECK(load_experiment(file, {"seed=8"}).seeds == std::vector<std::int64_t>{8});
  CHECK(load_experiment(dir.write("b.toml", "extends = 'a'\nseed = 2")).seeds ==
        std::vector<std::int64_t>{2});
}

TEST_CASE("a folder is relative to the file that names it") {
  const TempDir dir;
  dir.write("base/texts/a.txt", "");
  dir.write("base/my/model/config.json", "");
  dir.write("base/a.toml", "data.corpus = 'texts'\nencoder.model = 'my/model'\n");
  const auto file = dir.write("b.toml", "extends = 'base/a.toml'\n");
  CHECK(load_experiment(file).config.data.corpus == canonical(dir / "base/texts"));
  CHECK(load_experiment(file).config.encoder.model == canonical(dir / "base/my/model"));
  CHECK(load_experiment(file, {"encoder.model=some/hub-name"}).config.encoder.model == "some/hub-name");
  // Only the value that counts has to exist.
  CHECK(refusal(dir.write("c.toml", "data.corpus = 'gone'"), {"data.corpus=sample"}) == "accepted");
}

TEST_CASE("a fault names its file, its line and what is expected") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"[entities]\nlerning_rate = 1",
       ":2: unknown key entities.lerning_rate; the nearest is entities.learning_rate"},
      {"[entites]\nsteps = 1", ":2: unknown key entites.steps; the nearest is entities.steps"},
      {"[entities]\nkeep_unrelated = 1", "the nearest is relations.keep_unrelated"},
      {"[data]\n\nseed = 1", ":3: unknown key data.seed; the nearest is seed"},
      {"[entities]\nsteps = 1.5", ":2: entities.steps must be a whole number, at least 0, not 1.5"},
      {"[entities]\nsteps = 3000000000", ":2: entities.steps must be a whole number"},
      {"[entities]\ndropout = '0.1'", R"(must be a number, at least 0 and below 1, not "0.1")"},
      {"[entities]\ndropout = true", ":2: entities.dropout must be a number"},
      {"[relations]\nnone_bias_given = nan", ":2: relations.none_bias_given must be a number"},
      {"[entities]\ndrop_repeats = 1", ":2: entities.drop_repeats must be true or false"},
      {"[compute]\ndevice = 'gpu'", R"(:2: compute.device must be "auto", "cpu" or "cuda", not "gpu")"},
      {"[entities]\nsteps = 1\nepochs = 1", ":2: give either entities.steps or entities.epochs"},
      {"[entities]\nepochs = 0", ":2: entities.steps or entities.epochs must be above 0"},
      {"\ntrain_on_develop = true", ":2: train_on_develop needs entities.select"},
      {"\ndevelop_epochs = 2", ":2: develop_epochs needs train_on_develop"},
      {"[data]\ncorpus = 'nowhere'", ":2: data.corpus must be"},
      {"[data]\nfolds = 3\nfold = 4", ": data.fold must be between"},
      {"data = 'sample'", ":1: data must be a table"},
      {"seeds = [1, 1]", ":1: a seed is given twice"},
      {"seeds = []", ":1: seeds must be a list"},
      {"\nextends = 'missing'", ":2: there is no config file"},
      {"\n[.data]", ":2: "},
      {"\nname = '\xe9'", "utf-8"},
  }));
  const TempDir dir;
  const auto file = dir.write("a.toml", text);
  CHECK_THAT(refusal(file), ContainsSubstring(file.string()) && ContainsSubstring(message));
}

TEST_CASE("faults in overrides and in the chain of files are refused") {
  const TempDir dir;
  const auto file = dir.write("a.toml", "seed = 1");
  CHECK(refusal(file, {"sed=1"}) == "--set: unknown key sed; the nearest is seed");
  CHECK_THAT(refusal(file, {"seed"}), ContainsSubstring("expected KEY=VALUE"));
  CHECK_THAT(refusal(file, {"seed=1\nname='x'"}), ContainsSubstring("--set: seed must be a whole number"));
  dir.write("b.toml", "extends = 'c.toml'");
  CHECK_THAT(refusal(dir.write("c.toml", "extends = 'b.toml'")), ContainsSubstring("circle"));
}

TEST_CASE("a byte-order mark and CRLF change nothing") {
  const TempDir dir;
  const Config config =
      load_experiment(dir.write("a.toml", "\xEF\xBB\xBFseed = 5\r\n[entities]\r\nsteps = 2")).config;
  CHECK(std::pair(config.seed, config.entities.training.steps) == std::pair(std::int64_t{5}, 2));
}

TEST_CASE("a damaged file is read or refused, and nothing else") {
  const TempDir dir;
  const std::string whole = to_toml({.name = "a"});
  const std::string_view marks = "[]{}.,='\"#\\\n 0e-_:\xC3";
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 500; ++i) {
    std::string text = whole.substr(0, random() % 400 + 1);
    for (int edit = 0; edit < 2; ++edit) text[random() % text.size()] = marks[random() % marks.size()];
    try {
      from_toml(text, "a.toml");
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 250);
}

TEST_CASE("every key survives being written and read, and shows in the signature if it bears on results") {
  const Config plain{.name = "a", .is_joint = GENERATE(false, true)};
  for (size_t i = 0; i < settings_of(plain).size(); ++i) {
    Config config = plain;
    const Key key = keys_of(config)[i];
    CAPTURE(key.name);
    change(key);
    if (key.name == "data.corpus" || key.name == "data.training") config.data.corpus = "sample";
    for (TrainingConfig* training :
         {&config.entities.training, &config.relations.training, &config.joint.training}) {
      if (training->steps > 0) training->epochs = 0;
    }
    CHECK(settings_of(config) != settings_of(plain));
    CHECK(settings_of(from_toml(to_toml(config, i % 2), "a.toml")) == settings_of(config));
    const std::set<std::string> aside = {"seed",
                                         "data.corpus",
                                         "data.training",
                                         "data.develop",
                                         "data.testing",
                                         "encoder.model",
                                         "encoder.revision",
                                         "compute.threads",
                                         "compute.checkpoint_seconds"};
    CHECK((config_signature(config) == config_signature(plain)) == aside.contains(key.name));
  }
  CHECK(training_signature({.warmup = 0.1}) != training_signature({}));
}

TEST_CASE("an experiment has [joint] or the two labellers, and a key of the others is refused") {
  const TempDir dir;
  const auto joint = dir.write("joint.toml", "[joint]\n");
  CHECK(models_of(load_experiment(joint).config).at(0).task == "joint");
  CHECK(models_of(load_experiment(joint).config).size() == 1);
  CHECK_THAT(refusal(joint, {"entities.epochs=1"}),
             ContainsSubstring("entities.epochs does not belong here"));
  CHECK_THAT(refusal("smoke", {"joint.epochs=1"}), ContainsSubstring("either [joint]"));
  CHECK_THAT(refusal(joint, {"train_on_develop=true", "joint.select=last"}),
             ContainsSubstring("nothing to fit joint.entity_threshold on"));
  CHECK_THAT(refusal("conll04"), ContainsSubstring("--set data.corpus=DIR"));
}

TEST_CASE("other tables are merged and keep their places") {
  const TempDir dir;
  const auto base =
      dir.write("a.toml", "[sweep]\ntrials = 3\n[sweep.parameters]\n'a.b' = {low = 1, high = 2}\nc = [1]\n");
  const auto file = dir.write("b.toml", "extends = 'a.toml'\n[sweep.parameters]\n'a.b' = {low = 5e-5}\n");
  const toml::table sweep = load_table(file, "sweep", {"sweep.time=10:00:00", "seed=2"});
  CHECK(location_of(*sweep.get("trials")) == base.string() + ":2");
  CHECK(location_of(*sweep["parameters"]["a.b"].node()) == file.string() + ":3");
  CHECK(location_of(*sweep.get("time")) == "--set");
  CHECK(sweep["time"] == "10:00:00");
  CHECK(sweep["parameters"]["c"].is_array());
  CHECK_FALSE(sweep["parameters"]["a.b"]["high"]);
  CHECK(toml_text(*sweep["parameters"]["a.b"]["low"].node()) == "5e-05");
  CHECK(load_table(file, "slurm").empty());
}

TEST_CASE("every bundled experiment is found by name, and can be extended by a file of that name") {
  const TempDir dir;
  for (const auto& entry : std::filesystem::directory_iterator(test::source_path("experiments"))) {
    const auto file =
        dir.write(entry.path().filename(), std::format("extends = '{}'", entry.path().filename().string()));
    const auto settings = [](const std::filesystem::path& config) {
      return settings_of(load_experiment(config, {"data.corpus=sample"}).config);
    };
    CHECK(settings(entry.path().stem()) == settings(entry));
    CHECK(settings(file) == settings(entry));
  }
}

TEST_CASE("the manual has every key") {
  const std::string manual = read_file(test::source_path("docs/config.md"));
  for (const Setting& setting : settings_of({.is_joint = GENERATE(false, true)})) {
    CAPTURE(setting.key);
    CHECK(manual.find("| `" + setting.key.substr(setting.key.find('.') + 1) + "` |") != std::string::npos);
  }
}

}  // namespace
}  // namespace kdlab

// Applies the layers of a config to its structs, and checks the result.

#include "framework/config/experiment.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "datasets/io/input_error.h"
#include "framework/config/keys.h"
#include "framework/config/layers.h"
#include "framework/config/tables.h"

namespace kdlab {
namespace {

class ConfigBuilder {
 public:
  explicit ConfigBuilder(Config config) : config_(std::move(config)), keys_(every_key(config_)) {}
  ConfigBuilder(const ConfigBuilder&) = delete;

  void apply(const Layer& layer) {
    if (layer.table.contains("seed") && layer.table.contains("seeds")) {
      throw InputError(location_of(*layer.table.get("seeds")) + ": give either seed or seeds");
    }
    apply_table(layer, layer.table, "");
    settle_schedule(layer, "entities", config_.entities.training);
    settle_schedule(layer, "relations", config_.relations.training);
    settle_schedule(layer, "joint", config_.joint.training);
  }

  void apply(const std::vector<std::string>& overrides, const std::string& origin) {
    for (const std::string& assignment : overrides) {
      const Key* key = key_named(assignment.substr(0, assignment.find_first_of(" =")));
      apply(override_layer(assignment, origin, key && is_text(*key)));
    }
  }

  /// The checks that concern several keys, or only a key's last value.
  void check() const {
    const std::vector<ModelConfig> models = models_of(config_);
    for (const ModelConfig& model : models) check_training(model);
    require(!config_.relations.start_from_entities || needs_encoder(models.front()),
            {"relations.start_from_entities", "entities.labeller"},
            "relations.start_from_entities needs an entity labeller with an encoder, which the " +
                config_.entities.labeller + " lacks");
    for (const auto& [name, value] : config_.is_joint ? decoding_of(config_) : HeadSettings()) {
      require(!config_.train_on_develop || config_.develop_epochs > 0 || value > 0,
              {"train_on_develop", "joint." + name},
              std::format("train_on_develop leaves nothing to fit joint.{} on, so give its value", name));
    }
    require(config_.develop_epochs == 0 || config_.train_on_develop, {"develop_epochs", "train_on_develop"},
            "develop_epochs needs train_on_develop = true");
    const DataConfig& data = config_.data;
    require(!data.corpus.empty(), {"data.corpus"}, "say where the corpus is, with --set data.corpus=DIR");
    require(data.language.empty() || is_language_code(data.language), {"data.language"},
            R"(data.language must be an ISO 639 code, such as "es", not )" + excerpt(data.language));
    require(data.folds == 0 || data.folds >= 3, {"data.folds"}, "data.folds must be 0, or at least 3");
    require(data.fold <= std::max(data.folds, 1), {"data.fold", "data.folds"},
            "data.fold must be between 1 and data.folds");
    require(data.develop_share + data.testing_share < 1, {"data.develop_share", "data.testing_share"},
            "data.develop_share and data.testing_share leave nothing to train on");
    require(std::ranges::none_of(config_.name, [](unsigned char c) { return std::iscntrl(c); }), {"name"},
            "name must be one line without control characters");
    require(!data.corpus.starts_with('/') || std::filesystem::exists(data.corpus), {"data.corpus"},
            R"(data.corpus must be "ehealthkd-2021", "sample" or a path, and there is no )" + data.corpus);
    const std::string& model = config_.encoder.model;
    require(!model.starts_with('/') || !needs_encoder(config_) || std::filesystem::is_directory(model),
            {"encoder.model"}, "encoder.model: there is no folder " + model);
  }

  Config& config() { return config_; }
  std::vector<std::int64_t> seeds() const { return seeds_.empty() ? std::vector{config_.seed} : seeds_; }

 private:
  const Key* key_named(const std::string& name) const {
    const auto found = std::ranges::find(keys_, name, &Key::name);
    return found == keys_.end() ? nullptr : &*found;
  }

  void apply_table(const Layer& layer, const toml::table& table, const std::string& prefix) {
    for (const auto& [part, node] : table) {
      const std::string name = prefix + std::string(part.str());
      if ((name == "sweep" || name == "slurm") && node.is_table()) continue;
      choose_models(name, node);
      if (name == "seeds") {
        set_seeds(node);
      } else if (const Key* key = key_named(name); key && part.str().find('.') == std::string::npos) {
        set(*key, node);
        resolve_path(layer, name);
      } else if (node.is_table() && prefix.empty() && (!node.as_table()->empty() || is_table_name(name))) {
        apply_table(layer, *node.as_table(), name + '.');
      } else {
        refuse_unknown(name, node);
      }
    }
  }

  /// A key of the tables that are not in use would be ignored, so it is refused.
  void choose_models(const std::string& name, const toml::node& node) {
    has_labellers_ = has_labellers_ || is_labeller_key(name);
    config_.is_joint = config_.is_joint || is_joint_key(name);
    if (has_labellers_ && config_.is_joint) {
      throw InputError(
          std::format("{}: {} does not belong here: an experiment has either [joint], or "
                      "[entities] and [relations]",
                      location_of(node), name));
    }
  }

  bool is_table_name(const std::string& name) const {
    return std::ranges::any_of(keys_, [&](const Key& key) { return key.name.starts_with(name + '.'); });
  }

  [[noreturn]] void refuse_unknown(const std::string& name, const toml::node& node) const {
    const std::string location = location_of(node);
    if (is_table_name(name) || name == "sweep" || name == "slurm") {
      throw InputError(std::format("{0}: {1} must be a table, [{1}]", location, name));
    }
    if (key_named(name)) throw InputError(std::format("{}: write the key {} without quotes", location, name));
    if (name == "extends") throw InputError(location + ": only a file can extend another");
    std::vector<std::string> names = names_of(keys_);
    names.insert(names.begin(), {"extends", "seeds", "sweep", "slurm"});
    refuse_unknown_key(node, name, names);
  }

  void set(const Key& key, const toml::node& node) {
    assign(key, node);
    locations_[key.name] = {++assignments_, location_of(node)};
    if (key.name == "seed") seeds_.clear();
  }

  void set_seeds(const toml::node& node) {
    const toml::array* list = node.as_array();
    if (!list || list->empty())
      throw InputError(location_of(node) + ": seeds must be a list such as [1, 2, 3]");
    std::vector<std::int64_t> seeds;
    for (const toml::node& seed : *list) {
      set(*key_named("seed"), seed);
      seeds.push_back(config_.seed);
    }
    if (std::set(seeds.begin(), seeds.end()).size() < seeds.size()) {
      throw InputError(location_of(node) + ": a seed is given twice");
    }
    config_.seed = seeds.front();
    seeds_ = std::move(seeds);
  }

  /// Makes a value that names a folder absolute, so that it means the same to every process.
  void resolve_path(const Layer& layer, const std::string& key) {
    std::string& corpus = config_.data.corpus;
    std::string& model = config_.encoder.model;
    if (key == "data.corpus" && !corpus.empty() && corpus != "ehealthkd-2021" && corpus != "sample")
      corpus = path_in(layer, corpus);
    for (const auto& [name, path] : {std::pair{"data.training", &config_.data.training},
                                     {"data.develop", &config_.data.develop},
                                     {"data.testing", &config_.data.testing}}) {
      // One that is not there stays relative, and is looked for in the corpus.
      if (key != name || path->empty() || !std::filesystem::exists(path_in(layer, *path))) continue;
      *path = path_in(layer, *path);
    }
    if (key == "data.training" && corpus == "ehealthkd-2021" && !config_.data.training.empty())
      corpus = path_in(layer, config_.data.training);
    if (key == "encoder.model" && model != "tiny-random" &&
        (model.find_first_of("./~") == 0 || std::filesystem::is_directory(path_in(layer, model)))) {
      model = path_in(layer, model);
    }
  }

  static void settle_schedule(const Layer& layer, const std::string& table, TrainingConfig& training) {
    const auto steps = layer.table[table]["steps"];
    const bool has_steps = steps.value_or(0) > 0;
    const bool has_epochs = layer.table[table]["epochs"].value_or(0) > 0;
    if (has_steps && has_epochs) {
      throw InputError(
          std::format("{0}: give either {1}.steps or {1}.epochs", location_of(*steps.node()), table));
    }
    if (has_steps) training.epochs = 0;
    if (has_epochs) training.steps = 0;
  }

  void check_training(const ModelConfig& model) const {
    if (!needs_encoder(model)) return;
    const std::string& table = model.task;
    const TrainingConfig& training = model.training;
    require(training.steps > 0 || training.epochs > 0, {table + ".steps", table + ".epochs"},
            std::format("{0}.steps or {0}.epochs must be above 0", table));
    require(!config_.train_on_develop || training.select == "last", {"train_on_develop", table + ".select"},
            std::format(R"(train_on_develop needs {}.select = "last")", table));
    require(!config_.train_on_develop || training.patience == 0, {"train_on_develop", table + ".patience"},
            std::format("train_on_develop needs {}.patience = 0", table));
  }

  /// Blames the location where one of the keys was last set.
  void require(bool holds, const std::vector<std::string>& keys, const std::string& message) const {
    if (holds) return;
    std::pair<int, std::string> latest = {0, "config"};
    for (const std::string& key : keys) {
      if (locations_.contains(key)) latest = std::max(latest, locations_.at(key));
    }
    throw InputError(latest.second + ": " + message);
  }

  Config config_;
  std::vector<Key> keys_;
  std::vector<std::int64_t> seeds_;
  bool has_labellers_ = false;
  int assignments_ = 0;
  std::map<std::string, std::pair<int, std::string>> locations_;  // by key: when and where it was last set
};

}  // namespace

Experiment load_experiment(const std::filesystem::path& config, const std::vector<std::string>& overrides) {
  const std::vector<Layer> layers = file_layers(config);
  ConfigBuilder builder({});
  for (const Layer& layer : layers) {
    builder.config().name = layer.file.stem();  // a name is not inherited
    builder.apply(layer);
  }
  builder.apply(overrides, "--set");
  builder.check();
  return {layers.back().file, builder.config(), builder.seeds()};
}

Config with_overrides(Config config, const std::vector<std::string>& overrides, const std::string& origin) {
  ConfigBuilder builder(std::move(config));
  builder.apply(overrides, origin);
  builder.check();
  return builder.config();
}

Config from_toml(const std::string& text, const std::filesystem::path& file) {
  ConfigBuilder builder({});
  builder.apply(parse_layer(text, file));
  return builder.config();
}

}  // namespace kdlab

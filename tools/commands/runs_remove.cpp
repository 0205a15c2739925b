// `runs delete` and `runs prune`.

#include <format>

#include "datasets/io/input_error.h"
#include "tools/cli/results.h"

namespace kdlab::runs_remove {
namespace {

using References = std::vector<std::string>;

std::string described(const Freed& freed) {
  return std::format("{} labeller{}, {:.1f} MB", freed.labellers, freed.labellers == 1 ? "" : "s",
                     freed.bytes / 1e6);
}

void run_delete(const po::variables_map& values) {
  const auto& references = values["runs"].as<References>();
  if (references.empty()) throw InputError("name the runs to delete");
  const Database known(updated_results(values));
  for (const std::string& reference : references) {
    if (const size_t count = known.find(reference).size(); count > 1 && !values["all"].as<bool>()) {
      throw InputError(
          std::format("'{}' names {} runs; give their ids, or --all to delete them all", reference, count));
    }
  }
  const std::vector<Run> runs = runs_named(known, references);
  Database database(known.results(), Database::Access::write);
  const Freed freed = delete_runs(database, runs);
  if (values["json"].as<bool>()) {
    std::cout << std::format(R"({{"runs":{},"labellers":{},"bytes":{}}})", runs.size(), freed.labellers,
                             freed.bytes);
  } else {
    std::cout << std::format("Deleted {} run{} and {}", runs.size(), runs.size() == 1 ? "" : "s",
                             described(freed));
  }
  std::cout << '\n';
}

void declare_delete(Options& options) {
  options.positionals("runs");
  options.named.add_options()("all", po::bool_switch(), "let a name or a sweep stand for all its runs");
  options.results();
  options.json();
}

void run_prune(const po::variables_map& values) {
  const Database database(updated_results(values));
  if (!exists(database.results() / "results.sqlite")) {
    throw InputError("there are no results in " + database.results().string());
  }
  const auto& references = values["runs"].as<References>();
  std::vector<Run> runs = references.empty() ? database.runs() : runs_named(database, references);
  std::unordered_set<std::string> kept;
  for (const Run& run : runs_named(database, values["keep"].as<References>())) kept.insert(run.id);
  std::erase_if(runs, [&](const Run& run) {
    if (kept.contains(run.id)) return true;
    if (!references.empty()) return false;
    return run.status == Status::interrupted || (!run.scores.empty() && !values["all"].as<bool>());
  });
  const bool dry_run = values["dry-run"].as<bool>();
  const Freed freed = prune_runs(database.results(), runs, dry_run);
  if (values["json"].as<bool>()) {
    std::cout << std::format(R"({{"labellers":{},"bytes":{}}})", freed.labellers, freed.bytes) << '\n';
  } else {
    std::cout << (dry_run ? "Would free " : "Freed ") << described(freed) << '\n';
  }
}

void declare_prune(Options& options) {
  options.positionals("runs");
  auto add = options.named.add_options();
  add("keep", po::value<References>()->multitoken()->default_value({}, "")->value_name("RUN..."),
      "keep the checkpoints of these runs, which predict and export need");
  add("all", po::bool_switch(), "without names, also free the models of the finished runs");
  add("dry-run", po::bool_switch(), "only say how much would be freed");
  options.results();
  options.json();
}

const Registration delete_registration({"runs delete", "RUN... [OPTION]...",
                                        "Delete runs, and the labellers that no other run uses",
                                        "kdlab runs delete smoke --all", declare_delete, run_delete});

const Registration prune_registration(
    {"runs prune", "[RUN|NAME]... [OPTION]...",
     "Free the checkpoints of these runs, or of those that ended without a result; scores stay",
     "kdlab runs prune --all --keep smoke", declare_prune, run_prune});

}  // namespace
}  // namespace kdlab::runs_remove

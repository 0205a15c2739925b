#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <set>
#include <utility>

#include "datasets/io/input_error.h"
#include "framework/config/tables.h"
#include "framework/store/run_json.h"
#include "reports/grid.h"
#include "tools/cli/results.h"

namespace kdlab::runs_list {
namespace {

/// The runs that differ only by seed.
using Group = std::vector<const Run*>;

struct ScoreColumn {
  std::string split;
  const Metric* metric;
};

/// For each split, the metrics of the protocols that these runs lead with.
std::vector<ScoreColumn> columns_for(const std::vector<Group>& groups) {
  std::set<const Metric*> metrics;
  for (const Group& group : groups) {
    for (const Run* run : group) {
      for (const Score& score : run->scores) {
        if (score.metric->protocol == leading_protocol(run->official_layout)) metrics.insert(score.metric);
      }
    }
  }
  std::vector<ScoreColumn> columns;
  for (const char* split : {"develop", "testing"}) {
    for (const Metric* metric : metrics) columns.push_back({split, metric});
  }
  return columns;
}

struct Spread {
  int n = 0;
  double mean = 0;
  double deviation = 0;
};

Spread f1_spread(const Group& group, const ScoreColumn& column) {
  Spread spread;
  double squares = 0;
  for (const Run* run : group) {
    const Score* score = run->score(column.split, *column.metric);
    if (!score || !run->is_held_out(*score)) continue;
    const double f1 = score->f1();
    const double step = f1 - spread.mean;
    spread.mean += step / ++spread.n;
    squares += step * (f1 - spread.mean);
  }
  if (spread.n > 1) spread.deviation = std::sqrt(squares / (spread.n - 1));
  return spread;
}

/// NaN, which equals nothing, unless the whole text is a number.
double as_number(std::string_view text) {
  double number = std::nan("");
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : std::nan("");
}

void keep_where(std::vector<Run>& runs, const Database& database, const std::string& condition) {
  const size_t equals = condition.find('=');
  if (equals == std::string::npos) throw InputError("--where takes KEY=VALUE, not '" + condition + "'");
  const std::string key = condition.substr(0, equals);
  const std::string wanted = condition.substr(equals + 1);
  std::vector<std::string> keys;
  for (const bool is_joint : {false, true}) {
    for (const Setting& setting : settings_of({.is_joint = is_joint})) keys.push_back(setting.key);
  }
  if (std::ranges::count(keys, key) == 0) {
    throw InputError(std::format("--where: unknown key {}; the nearest is {}", key, nearest(key, keys)));
  }
  auto values = database.values_of(key);
  std::erase_if(runs, [&](const Run& run) {
    return values[run.id] != wanted && as_number(values[run.id]) != as_number(wanted);
  });
}

std::vector<Group> grouped(const std::vector<Run>& runs) {
  std::vector<Group> groups;
  std::unordered_map<std::string_view, size_t> positions;
  for (const Run& run : runs) {
    const auto [position, is_new] = positions.emplace(run.group, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(&run);
  }
  return groups;
}

void sort_groups(std::vector<Group>& groups, const std::string& order) {
  const auto sort_by = [&](const auto& key) { std::ranges::stable_sort(groups, {}, key); };
  if (order == "created") return;
  if (order == "name")
    return sort_by([](const Group& group) -> const std::string& { return group[0]->name; });
  if (order == "seconds") return sort_by([](const Group& group) { return -group[0]->seconds; });
  for (const std::string split : {"develop", "testing"}) {
    for (const Metric& metric : all_metrics()) {
      const bool by_number = metric.scenario > 0 && order == split + std::to_string(metric.scenario);
      if (!by_number && order != std::format("{}.{}", split, metric.name)) continue;
      return sort_by([&](const Group& group) {
        const Spread spread = f1_spread(group, {split, &metric});
        return spread.n > 0 ? -spread.mean : 1;
      });
    }
  }
  throw InputError(
      "--sort takes created, name, seconds, or a split and a metric, as in develop.relations or testing1");
}

std::string shown_name(const Run& run) {
  return on_one_line(run.trial ? std::format("{} #{}", run.sweep, *run.trial) : run.name);
}

/// Prints in columns whose widths are known beforehand. Laying out a Grid of thousands of runs would take
/// longer than reading them.
class Listing {
 public:
  Listing(const std::vector<Group>& groups, std::unordered_set<std::string> with_models)
      : columns_(columns_for(groups)), with_models_(std::move(with_models)) {
    for (const Group& group : groups) name_width_ = std::max(name_width_, shown_name(*group[0]).size());
    const std::string header = start("Run", "Name", "Seed", "Status", "Model", "Created (UTC)", "Seconds");
    std::string splits(header.size(), ' '), metrics = header;
    for (std::string_view split; const ScoreColumn& column : columns_) {
      if (std::exchange(split, column.split) != column.split) {
        splits.resize(std::max(splits.size(), metrics.size()), ' ');
        splits += column.split == "develop" ? "  Develop F1" : "  Testing F1";
      }
      metrics += std::format("  {:>{}}", column.metric->short_title, score_width);
    }
    std::cout << (columns_.empty() ? "" : splits + '\n') << metrics << '\n';
  }

  void print(const Group& group) const {
    for (const Run* run : group) {
      const std::string_view minute = std::string_view(run->created).substr(0, run->created.rfind(':'));
      print_line(start(run->id, shown_name(*run), run->seed, status_name(run->status),
                       with_models_.contains(run->id) ? "yes" : "no", minute, std::lround(run->seconds)),
                 {run}, 1, &Spread::mean);
    }
    const auto n = std::ranges::count(group, Status::finished, &Run::status);
    if (n < 2) return;
    print_line(start("", std::format("mean of {}", n), "", "", "", "", ""), group, n, &Spread::mean);
    print_line(start("", "deviation", "", "", "", "", ""), group, n, &Spread::deviation);
  }

 private:
  std::string start(std::string_view id, std::string_view name, const auto& seed, std::string_view status,
                    std::string_view model, std::string_view created, const auto& seconds) const {
    return std::format("{:12}  {:{}}  {:>4}  {:11}  {:5}  {:16}  {:>7}", id, name, name_width_, seed, status,
                       model, created, seconds);
  }

  /// A column stays blank unless `n` runs have its score.
  void print_line(std::string line, const Group& group, int n, double Spread::* figure) const {
    for (const ScoreColumn& column : columns_) {
      const Spread spread = f1_spread(group, column);
      std::format_to(std::back_inserter(line), "  {:>{}}", spread.n == n ? decimals(spread.*figure) : "",
                     score_width);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    std::cout << line << '\n';
  }

  static constexpr int score_width = 10;
  std::vector<ScoreColumn> columns_;
  std::unordered_set<std::string> with_models_;
  size_t name_width_ = std::string_view("mean of 100").size();
};

void run(const po::variables_map& values) {
  const Database database(updated_results(values));
  const auto& references = values["runs"].as<std::vector<std::string>>();
  std::vector<Run> runs = references.empty() ? database.runs() : runs_named(database, references);
  if (values.contains("status")) {
    const Status status = status_named(values["status"].as<std::string>());
    std::erase_if(runs, [&](const Run& run) { return run.status != status; });
  }
  for (const auto& condition : values["where"].as<std::vector<std::string>>())
    keep_where(runs, database, condition);
  std::vector<Group> groups = grouped(runs);
  sort_groups(groups, values["sort"].as<std::string>());
  if (values.contains("limit")) {
    const int limit = values["limit"].as<int>();
    if (limit < 1) throw InputError("--limit must be at least 1");
    groups.resize(std::min<size_t>(groups.size(), limit));
  }
  if (groups.empty()) {
    std::cerr << "No such runs in " << database.results().string() << '\n';
  } else if (values["json"].as<bool>()) {
    const std::filesystem::path results = absolute(database.results());
    const std::unordered_set<std::string> with_models = database.runs_with_models();
    for (const Group& group : groups) {
      for (const Run* run : group)
        std::cout << run_json(*run, results, with_models.contains(run->id)) << '\n';
    }
  } else {
    const Listing listing(groups, database.runs_with_models());
    for (const Group& group : groups) listing.print(group);
    if (std::ranges::any_of(groups, [](const Group& group) { return group[0]->trained_on_develop; }))
      std::cout << "Develop scores are left out for what was trained on develop.\n";
  }
}

void declare(Options& options) {
  options.positionals("runs");
  auto add = options.named.add_options();
  add("status", po::value<std::string>()->value_name("STATUS"),
      "only running, finished, interrupted, failed, diverged or pruned runs");
  add("where", po::value<std::vector<std::string>>()->default_value({}, "")->value_name("KEY=VALUE"),
      "only runs whose config has this value; may be repeated");
  add("sort", po::value<std::string>()->default_value("created")->value_name("ORDER"),
      "created, name, seconds, or by mean F1, best first: SPLIT.METRIC, as in develop.relations; develop1 is "
      "short for develop.scenario1");
  add("limit", po::value<int>()->value_name("N"), "only the first N experiments, each with all its seeds");
  options.results();
  options.json();
}

const Registration registration({"runs list", "[RUN|NAME]... [OPTION]...",
                                 "List the runs with their F1 scores",
                                 "kdlab runs list --where entities.labeller=iob --sort develop1 --limit 10",
                                 declare, run});

}  // namespace
}  // namespace kdlab::runs_list

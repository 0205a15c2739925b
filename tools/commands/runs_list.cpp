#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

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
  int scenario;
};

const std::vector<ScoreColumn> score_columns = {{"develop", 1}, {"develop", 2}, {"develop", 3},
                                                {"testing", 1}, {"testing", 2}, {"testing", 3}};

struct Spread {
  int n = 0;
  double mean = 0;
  double deviation = 0;
};

Spread f1_spread(const Group& group, const ScoreColumn& column) {
  Spread spread;
  double squares = 0;
  for (const Run* run : group) {
    const Score* score = run->score(column.split, column.scenario);
    if (!score) continue;
    const double f1 = score->counts.f1();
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
  for (const Setting& setting : settings_of({})) keys.push_back(setting.key);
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
  std::unordered_map<std::string_view, size_t> places;
  for (const Run& run : runs) {
    const auto [place, is_new] = places.emplace(run.group, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&run);
  }
  return groups;
}

void sort_groups(std::vector<Group>& groups, const std::string& order) {
  const auto sort_by = [&](const auto& key) { std::ranges::stable_sort(groups, {}, key); };
  if (order == "created") return;
  if (order == "name")
    return sort_by([](const Group& group) -> const std::string& { return group[0]->name; });
  if (order == "seconds") return sort_by([](const Group& group) { return -group[0]->seconds; });
  for (const ScoreColumn& column : score_columns) {
    if (order != column.split + std::to_string(column.scenario)) continue;
    return sort_by([&](const Group& group) {
      const Spread spread = f1_spread(group, column);
      return spread.n > 0 ? -spread.mean : 1;
    });
  }
  throw InputError("--sort takes created, name, seconds, develop1 to develop3, or testing1 to testing3");
}

std::string shown_name(const Run& run) {
  return on_one_line(run.trial ? std::format("{} #{}", run.sweep, *run.trial) : run.name);
}

/// Prints in columns whose widths are known beforehand. Laying out a Grid of thousands of runs would take
/// longer than reading them.
class Listing {
 public:
  explicit Listing(const std::vector<Group>& groups) {
    for (const Group& group : groups) name_width_ = std::max(name_width_, shown_name(*group[0]).size());
    const std::string header = start("Run", "Name", "Seed", "Status", "Created (UTC)", "Seconds");
    std::cout << std::string(header.size(), ' ') << "  Develop F1           Testing F1\n"
              << header << "      1      2      3      1      2      3\n";
  }

  void print(const Group& group) const {
    for (const Run* run : group) {
      const std::string_view minute = std::string_view(run->created).substr(0, run->created.rfind(':'));
      print_line(start(run->id, shown_name(*run), run->seed, status_name(run->status), minute,
                       std::lround(run->seconds)),
                 {run}, 1, &Spread::mean);
    }
    const auto n = std::ranges::count(group, Status::finished, &Run::status);
    if (n < 2) return;
    print_line(start("", std::format("mean of {}", n), "", "", "", ""), group, n, &Spread::mean);
    print_line(start("", "deviation", "", "", "", ""), group, n, &Spread::deviation);
  }

 private:
  std::string start(std::string_view id, std::string_view name, const auto& seed, std::string_view status,
                    std::string_view created, const auto& seconds) const {
    return std::format("{:12}  {:{}}  {:>4}  {:11}  {:16}  {:>7}", id, name, name_width_, seed, status,
                       created, seconds);
  }

  /// A column stays blank unless `n` runs have its score.
  static void print_line(std::string line, const Group& group, int n, double Spread::* figure) {
    for (const ScoreColumn& column : score_columns) {
      const Spread spread = f1_spread(group, column);
      line += "  ";
      line += spread.n == n ? decimals(spread.*figure) : "     ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    std::cout << line << '\n';
  }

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
    for (const Group& group : groups) {
      for (const Run* run : group) std::cout << run_json(*run, results) << '\n';
    }
  } else {
    const Listing listing(groups);
    for (const Group& group : groups) listing.print(group);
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
      "created, name, seconds, or by mean F1, best first: develop1 to develop3, testing1 to testing3");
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

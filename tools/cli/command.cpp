#include "tools/cli/command.h"

#include <algorithm>

namespace kdlab {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> all;
  return all;
}

}  // namespace

void Options::positional(const char* name, bool required) {
  auto* value = po::value<std::string>();
  unnamed.add_options()(name, required ? value->required() : value);
  positions.add(name, 1);
}

void Options::positionals(const char* name) {
  unnamed.add_options()(name, po::value<std::vector<std::string>>()->default_value({}, ""));
  positions.add(name, -1);
}

void Options::results() {
  named.add_options()("results", po::value<std::string>()->default_value("results")->value_name("DIR"),
                      "the folder that holds the database and the runs");
}

void Options::json() { named.add_options()("json", po::bool_switch(), "print JSON"); }

const std::vector<Command>& commands() { return registry(); }

Registration::Registration(Command command) {
  const auto place = std::ranges::upper_bound(registry(), command.name, {}, &Command::name);
  registry().insert(place, std::move(command));
}

}  // namespace kdlab

// Finds the command, parses its options and turns exceptions into exit statuses.

#include <algorithm>
#include <format>
#include <iostream>

#include "datasets/io/input_error.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

using Arguments = std::vector<std::string>;

void print_commands(std::ostream& out, const std::string& prefix) {
  out << "Usage: kdlab COMMAND [OPTION]...\n\n";
  for (const Command& command : commands()) {
    if (command.name.starts_with(prefix)) out << std::format("  {:14}{}\n", command.name, command.summary);
  }
  out << "\n`kdlab COMMAND --help` gives its options and an example; `kdlab --version` the version.\n";
}

void run_command(const Command& command, const Arguments& arguments) {
  Options options;
  command.declare(options);
  options.named.add_options()("help,h", "show this text");
  po::options_description all;
  all.add(options.named).add(options.unnamed);
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  po::variables_map values;
  try {
    po::store(
        po::command_line_parser(arguments).options(all).positional(options.positions).style(style).run(),
        values);
    if (values.contains("help")) {
      std::cout << "Usage: kdlab " << command.name << ' ' << command.usage << "\n\n"
                << command.summary << ".\n\n"
                << options.named << "\nExample:\n  " << command.example << '\n';
      return;
    }
    for (const auto& argument : options.unnamed.options()) {
      if (argument->semantic()->is_required() && !values.contains(argument->long_name())) {
        throw po::error("the " + argument->long_name() + " argument is missing");
      }
    }
    po::notify(values);
  } catch (const po::error& error) {
    throw InputError(std::format("{}\nUsage: kdlab {} {}", error.what(), command.name, command.usage));
  }
  command.run(values);
}

int dispatch(Arguments arguments) {
  // --results may also stand before the command.
  if (arguments.size() > 2 && arguments[0] == "--results")
    std::ranges::rotate(arguments, arguments.begin() + 2);
  const std::string first = arguments.empty() ? "" : arguments[0];
  const std::string second = arguments.size() < 2 ? "" : arguments[1];
  if (first == "--version") {
    std::cout << "kdlab " KDLAB_VERSION "\n";
    return 0;
  }
  const std::string both = first + ' ' + second;
  for (const Command& command : commands()) {
    if (command.name != first && command.name != both) continue;
    run_command(command, {arguments.begin() + (command.name == first ? 1 : 2), arguments.end()});
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  }
  const bool is_group =
      std::ranges::any_of(commands(), [&](auto& c) { return c.name.starts_with(first + ' '); });
  const std::string& word = is_group ? second : first;
  const bool asked = word == "--help" || word == "-h" || word == "help";
  if (!asked && !word.empty()) std::cerr << "kdlab: unknown command '" << word << "'\n";
  print_commands(asked ? std::cout : std::cerr, is_group ? first + ' ' : "");
  return asked ? 0 : 2;
}

}  // namespace
}  // namespace kdlab

int main(int count, char** arguments) {
  try {
    return kdlab::dispatch({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << "kdlab: " << error.what() << '\n';
    return dynamic_cast<const kdlab::InputError*>(&error) ? 2 : 1;
  }
}

#pragma once

#include <boost/program_options.hpp>
#include <functional>
#include <string>
#include <vector>

namespace kdlab {

namespace po = boost::program_options;

/// A command's options, and which of them may be given without their name.
struct Options {
  po::options_description named{"Options", 100};
  po::options_description unnamed;  // left out of --help, whose usage line describes them
  po::positional_options_description positions;

  /// Declares the next positional argument, a std::string.
  void positional(const char* name, bool required = true);
  /// Declares that all further positional arguments form a std::vector<std::string>.
  void positionals(const char* name);
  /// Declares --results DIR.
  void results();
  /// Declares the switch --json.
  void json();
};

struct Command {
  std::string name;   // one or two words, as in "runs list"
  std::string usage;  // what follows the name
  std::string summary;
  std::string example;
  std::function<void(Options&)> declare;
  std::function<void(const po::variables_map&)> run;  // throws to fail
};

/// The commands of this executable, by name.
const std::vector<Command>& commands();

/// Each command's file defines one of these at namespace scope, which adds it to commands().
struct Registration {
  explicit Registration(Command command);
};

}  // namespace kdlab

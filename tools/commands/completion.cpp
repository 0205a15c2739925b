#include <format>
#include <iostream>
#include <map>
#include <set>

#include "datasets/io/files.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

std::string option_names(const Command& command) {
  Options options;
  command.declare(options);
  std::string names = "--help";
  for (const auto& option : options.named.options()) names += " --" + option->long_name();
  return names;
}

std::string bundled_experiment_names() {
  std::set<std::string> stems;
  for (const auto& entry : std::filesystem::directory_iterator(bundled("experiments"))) {
    if (entry.path().extension() == ".toml") stems.insert(entry.path().stem());
  }
  std::string names;
  for (const std::string& stem : stems) names += stem + ' ';
  return names;
}

void print_completion(const po::variables_map&) {
  std::string cases;
  std::string first_words;
  std::map<std::string, std::string> second_words;
  for (const Command& command : commands()) {
    const bool takes_config = command.usage.starts_with("CONFIG");
    cases += std::format("    '{} '*) options='{}' words={} files=-f ;;\n", command.name,
                         option_names(command), shell_quoted(takes_config ? bundled_experiment_names() : ""));
    const size_t space = command.name.find(' ');
    const std::string first = command.name.substr(0, space);
    if (!second_words.contains(first)) first_words += first + ' ';
    second_words[first] += space == std::string::npos ? "" : command.name.substr(space);
  }
  for (const auto& [first, words] : second_words) {
    if (!words.empty()) cases += std::format("    '{} ') words='{}' ;;\n", first, words.substr(1));
  }
  std::cout << std::format(R"(_kdlab() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} options=--help words= files=
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}    ' ') options='--help --version' words='{}' ;;
  esac
  [[ $current == -* ]] && words=$options
  mapfile -t COMPREPLY < <(compgen $files -W "$words" -- "$current")
}}
complete -o filenames -F _kdlab kdlab
)",
                           cases, first_words);
}

const Registration completion_command({
    .name = "completion",
    .usage = "",
    .summary = "Print the script that completes commands and options in bash",
    .example = "source <(kdlab completion)",
    .declare = [](Options&) {},
    .run = print_completion,
});

}  // namespace
}  // namespace kdlab

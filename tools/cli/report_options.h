#pragma once

// The options that `report` and `compare` share.

#include <algorithm>
#include <filesystem>
#include <format>
#include <iostream>
#include <map>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "metrics/bootstrap.h"
#include "reports/grid.h"
#include "reports/recognise.h"
#include "tools/cli/command.h"

namespace kdlab {

inline std::string format_names(const std::vector<std::string>& formats) {
  std::string names;
  for (const std::string& name : formats) names += (names.empty() ? "" : ", ") + name;
  return names;
}

inline void declare_report_options(Options& options, const std::vector<std::string>& formats) {
  const Resampling defaults;
  options.named.add_options()  //
      ("format", po::value<std::string>()->value_name("NAME"),
       (format_names(formats) + "; by default that of --out, or text").c_str())                            //
      ("out", po::value<std::string>()->value_name("FILE"), "write to this file, not to standard output")  //
      ("corpus", po::value<std::string>()->default_value("", "")->value_name("NAME|DIR"),
       "what to score other systems on; by default the first named run's corpus, or the official one")  //
      ("resamples", po::value<int>()->default_value(defaults.resamples)->value_name("N"),
       "for intervals and tests")  //
      ("seed", po::value<std::uint64_t>()->default_value(defaults.seed)->value_name("N"),
       "of the resampling");
  options.json();
  options.results();
}

inline Resampling resampling_option(const po::variables_map& values) {
  const Resampling resampling{values["resamples"].as<int>(), values["seed"].as<std::uint64_t>()};
  if (resampling.resamples < 100 || resampling.resamples > 1'000'000) {
    throw InputError("--resamples must be from 100 to 1000000");
  }
  return resampling;
}

/// From --json, --format or the ending of --out. Throws InputError unless it is among `known`.
inline std::string format_option(const po::variables_map& values, const std::vector<std::string>& known) {
  std::string format = "text";
  if (values.contains("out")) {
    static const std::map<std::string, std::string> by_ending = {{".md", "md"},     {".tex", "latex"},
                                                                 {".csv", "csv"},   {".json", "json"},
                                                                 {".html", "html"}, {".htm", "html"}};
    const auto found = by_ending.find(std::filesystem::path(values["out"].as<std::string>()).extension());
    if (found != by_ending.end()) format = found->second;
  }
  if (values.contains("format")) format = values["format"].as<std::string>();
  if (values["json"].as<bool>()) {
    if (values.contains("format") && format != "json")
      throw InputError("--json contradicts --format " + format);
    format = "json";
  }
  if (std::ranges::count(known, format) > 0) return format;
  throw InputError(std::format("the format '{}' is not one of {}", format, format_names(known)));
}

/// In one of the formats text, md and latex.
inline std::string grids_in(const std::string& format, const std::vector<Grid>& grids,
                            const po::variables_map& values) {
  if (format == "text") return to_text(grids, !values.contains("out") && terminal_takes_ansi());
  return format == "md" ? to_markdown(grids) : to_latex(grids);
}

inline void deliver(const std::string& text, const po::variables_map& values) {
  if (!values.contains("out")) {
    std::cout << text;
    return;
  }
  const auto& file = values["out"].as<std::string>();
  if (file.empty() || (std::filesystem::exists(file) && !std::filesystem::is_regular_file(file)))
    throw InputError("--out needs the name of an ordinary file");
  if (std::filesystem::exists(file) && !std::filesystem::is_empty(file) && !is_own_report(file))
    throw InputError(
        std::format("will not overwrite {}, which is no report of kdlab's; choose another --out", file));
  write_file(file, text);
  std::cerr << "Wrote " << file << '\n';
}

}  // namespace kdlab

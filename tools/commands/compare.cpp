#include "reports/comparison.h"
#include "tools/cli/report_options.h"
#include "tools/cli/results.h"

namespace kdlab {
namespace {

const std::vector<std::string> compare_formats = {"text", "md", "latex", "json"};

void declare_compare(Options& options) {
  options.positional("A");
  options.positional("B");
  declare_report_options(options, compare_formats);
}

void run_compare(const po::variables_map& values) {
  const std::string format = format_option(values, compare_formats);
  const Database database(updated_results(values));
  const Comparison comparison =
      compare_systems(database, {values["A"].as<std::string>(), values["B"].as<std::string>()},
                      values["corpus"].as<std::string>(), resampling_option(values));
  deliver(format == "json" ? to_json(comparison) : grids_in(format, all_grids(comparison), values), values);
}

const Registration compare_command({"compare", "A B [OPTION]...",
                                    "Test whether two runs, seed groups or other systems differ in F1",
                                    "kdlab compare baseline paper-cpu", declare_compare, run_compare});

}  // namespace
}  // namespace kdlab

#include "reports/report.h"

#include "tools/cli/report_options.h"
#include "tools/cli/results.h"

namespace kdlab {
namespace {

const std::vector<std::string> report_formats = {"text", "md", "latex", "csv", "json", "html"};

void declare_report(Options& options) {
  options.positionals("subjects");
  options.named.add_options()  //
      ("breakdowns", po::bool_switch(),
       "add scores by label, language and source, and confusions; HTML always has them")  //
      ("all", po::bool_switch(), "give intervals and breakdowns for every run, however many there are");
  declare_report_options(options, report_formats);
}

void run_report(const po::variables_map& values) {
  const std::string format = format_option(values, report_formats);
  const Database database(updated_results(values));
  const Report report =
      make_report(database, {.subjects = values["subjects"].as<std::vector<std::string>>(),
                             .corpus = values["corpus"].as<std::string>(),
                             .resampling = resampling_option(values),
                             .breakdowns = values["breakdowns"].as<bool>() || format == "html",
                             .all = values["all"].as<bool>()});
  deliver(format == "html"   ? to_page(database, report)
          : format == "csv"  ? to_csv(report)
          : format == "json" ? to_json(report)
                             : grids_in(format, all_grids(report), values),
          values);
}

const Registration report_command(
    {"report", "[RUN|NAME|PATH]... [OPTION]...",
     "Tabulate runs and other systems, or make a page of their curves and errors",
     "kdlab report baseline --out report.html", declare_report, run_report});

}  // namespace
}  // namespace kdlab

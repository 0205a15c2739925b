#include "reports/recognise.h"

#include <algorithm>
#include <fstream>

#include "datasets/io/files.h"
#include "reports/embedded.h"

namespace kdlab {

bool is_own_report(const std::filesystem::path& file) {
  std::string start(400, 0);  // read first, since the file may be a large one of another kind
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  const auto starts = [&](std::string_view text) { return start.starts_with(text); };
  const auto has_title = [&](const std::string& title) { return starts(title) || starts("### " + title); };
  if (starts("<!doctype html>")) return start.find("<title>kdlab report</title>") != start.npos;
  if (starts(R"({"version":1,"tables":[)") || starts(R"({"version":1,"a":)")) return true;
  if (starts("system,origin,split,scenario,") || starts(embedded::latex_head.substr(0, 100))) return true;
  if (has_title("Runs without scores\n") || has_title("No scores\n")) return true;
  return (has_title("Scores on the ") || has_title("F1 on ") || has_title("Trials of ")) &&
         read_file(file).find(" kdlab:") != std::string::npos;
}

}  // namespace kdlab

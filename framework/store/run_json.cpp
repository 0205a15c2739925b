#include "framework/store/run_json.h"

#include <format>
#include <nlohmann/json.hpp>

#include "framework/store/run_folder.h"

namespace kdlab {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

// Formatted directly, since building a tree for each of thousands of runs would take longer than reading
// them.
std::string run_json(const Run& run, const std::filesystem::path& results, bool has_model) {
  std::string line = std::format(
      R"({{"run":"{}","name":{},"group":"{}","seed":{},"sweep":{},"trial":{},"status":"{}","message":{},)"
      R"("created":"{}","seconds":{},"submission":{},"has_model":{},"trained_on_develop":{},"scores":{{)",
      run.id, json_string(run.name), run.group, run.seed, run.sweep.empty() ? "null" : json_string(run.sweep),
      run.trial ? std::to_string(*run.trial) : "null", status_name(run.status), json_string(run.message),
      run.created, run.seconds, json_string(submission_folder(run_folder(results, run.id))), has_model,
      run.trained_on_develop);
  std::string_view split;
  for (const Score& score : run.scores) {
    line += score.split == split ? "," : std::format(R"({}"{}":{{)", split.empty() ? "" : "},", score.split);
    split = score.split;
    line += json_member(score);
  }
  return line + (split.empty() ? "}}" : "}}}");
}

}  // namespace kdlab

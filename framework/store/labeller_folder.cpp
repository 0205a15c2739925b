#include "framework/store/labeller_folder.h"

#include <cmath>

#include "framework/store/json_file.h"

namespace kdlab {

void to_json(nlohmann::json& json, const LabellerRecord& record) {
  json = {{"id", record.id},
          {"task", record.task},
          {"labeller", record.labeller},
          {"steps", record.steps},
          {"curve", nlohmann::json::array()},
          {"chosen_step", record.chosen_step},
          {"seconds", record.seconds},
          {"left_out", record.left_out},
          {"finished", record.finished},
          {"diverged", record.diverged}};
  for (const CurvePoint& p : record.curve) {
    json["curve"].push_back(
        {{"step", p.step}, {"loss", p.loss}, {"precision", p.precision}, {"recall", p.recall}, {"f1", p.f1}});
  }
}

void from_json(const nlohmann::json& json, LabellerRecord& record) {
  record = {.id = json.at("id"),
            .task = json.at("task"),
            .labeller = json.at("labeller"),
            .steps = json.at("steps"),
            .chosen_step = json.at("chosen_step"),
            .seconds = json.at("seconds"),
            .left_out = json.at("left_out"),
            .finished = json.at("finished"),
            .diverged = json.at("diverged")};
  for (const nlohmann::json& p : json.at("curve")) {
    const double loss =
        p.at("loss").is_null() ? std::nan("") : p.at("loss").get<double>();  // JSON has no NaN
    record.curve.push_back({p.at("step"), loss, p.at("precision"), p.at("recall"), p.at("f1")});
  }
}

std::filesystem::path labeller_folder(const std::filesystem::path& results, const std::string& id) {
  return results / "labellers" / id;
}

std::optional<LabellerRecord> read_labeller_record(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "record.json";
  try {
    return read_json_file<LabellerRecord>(file);
  } catch (const InputError&) {
    // It is read without a claim, so it may appear or go at any moment.
    if (!std::filesystem::exists(file)) return std::nullopt;
    return read_json_file<LabellerRecord>(file);
  }
}

void write_labeller_record(const std::filesystem::path& folder, const LabellerRecord& record) {
  write_json_file(folder / "record.json", record);
}

}  // namespace kdlab

#pragma once

// A trained labeller lives in <results>/labellers/<id>/ and is shared by every run that needs it:
//   record.json        its LabellerRecord
//   model/             the selected checkpoint
//   last.safetensors   the checkpoint to resume from, removed when training ends

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kdlab {

struct CurvePoint {
  int step = 0;
  double loss = 0;       // mean training loss since the previous point
  double precision = 0;  // on develop
  double recall = 0;
  double f1 = 0;
};

struct LabellerRecord {
  std::string id;
  std::string task;      // "entities", "relations" or "joint"
  std::string labeller;  // such as "iob"
  int steps = 0;         // of the whole schedule
  std::vector<CurvePoint> curve;
  int chosen_step = 0;
  double seconds = 0;  // summed over resumptions
  int left_out = 0;    // training annotations that this labeller cannot represent
  bool finished = false;
  bool diverged = false;
};

std::filesystem::path labeller_folder(const std::filesystem::path& results, const std::string& id);
std::optional<LabellerRecord> read_labeller_record(const std::filesystem::path& folder);
void write_labeller_record(const std::filesystem::path& folder, const LabellerRecord& record);

}  // namespace kdlab

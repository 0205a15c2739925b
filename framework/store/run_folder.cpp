#include "framework/store/run_folder.h"

#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "framework/config/experiment.h"
#include "framework/config/signature.h"
#include "framework/download/sources.h"
#include "framework/store/json_file.h"

namespace kdlab {

namespace fs = std::filesystem;

/// This is hashed into ids, so a member that is empty and was not there from the start is left out.
void to_json(nlohmann::json& json, const RunInputs& inputs) {
  json = {{"data_hash", inputs.data_hash}, {"encoder_commit", inputs.encoder_commit}};
  if (!inputs.reading.empty()) json["reading"] = inputs.reading;
}

void from_json(const nlohmann::json& json, RunInputs& inputs) {
  inputs = {json.at("data_hash"), json.at("encoder_commit"), json.value("reading", "")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunRequest, develop_only, submission, fresh, inputs, sweep,
                                                generation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunInfo, data_hash, encoder_commit, device, precision,
                                                threads, labellers, prediction_seconds, finished, machine,
                                                version, sentence_rules, shared_sentences, first_stages)

namespace {

constexpr int no_trial = -1;

struct InfoFile {
  RunInfo info;
  std::vector<LabellerRecord>
      records;                    // copied when the run finishes, since labellers can be pruned or retrained
  double prediction_seconds = 0;  // of all attempts that finished
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InfoFile, info, records, prediction_seconds)

std::optional<InfoFile> read_info_file(const fs::path& folder) {
  if (!fs::exists(folder / "info.json")) return std::nullopt;
  try {
    return read_json_file<InfoFile>(folder / "info.json");
  } catch (const DamagedFile& error) {
    throw DamagedFile(
        std::format("{}. `kdlab run --fresh` makes the run again, and `kdlab runs delete {}` removes it",
                    error.what(), folder.filename().string()));
  }
}

/// One for each task. A first stage stands in until its last stage has begun.
std::vector<LabellerRecord> present_records(const fs::path& folder, const RunInfo& info) {
  std::vector<LabellerRecord> records;
  for (const auto& ids : {info.labellers, info.first_stages}) {
    for (const std::string& id : ids) {
      const auto record = read_labeller_record(labeller_folder(folder / "../..", id));
      if (record && std::ranges::count(records, record->task, &LabellerRecord::task) == 0)
        records.push_back(*record);
    }
  }
  return records;
}

std::string describe_machine() {
  utsname system{};
  uname(&system);
  std::string processor = system.machine;
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (!line.starts_with("model name")) continue;
    processor = line.substr(std::min(line.find(':') + 2, line.size()));
    break;
  }
  return std::format("{} ({}, {} {})", host_name(), processor, system.sysname, system.release);
}

/// The runs' predictions would otherwise be read as part of the corpus.
void check_outside_corpus(const fs::path& run_folder, const fs::path& corpus) {
  if (!corpus.is_absolute()) return;
  const fs::path results = fs::weakly_canonical(fs::absolute(run_folder)).parent_path().parent_path();
  const fs::path within = results.lexically_relative(corpus);
  if (!within.empty() && *within.begin() != "..") {
    throw InputError(std::format("the results folder {} lies inside the corpus; name another with --results",
                                 results.string()));
  }
}

std::string short_hash(const std::string& text) { return sha256(text).substr(0, 12); }

}  // namespace

RunInputs fetch_inputs(const Config& config) {
  const Corpus corpus = load_corpus(fetch_corpus(config.data), config.data);
  for (const std::string& remark : corpus.remarks) std::cerr << remark << '\n';
  return inputs_of(config, corpus, needs_encoder(config) ? fetch_encoder(config.encoder).commit : "");
}

RunInputs inputs_of(const Config& config, const Corpus& corpus, const std::string& encoder_commit) {
  RunInputs inputs{corpus.hash, encoder_commit};
  std::vector<const Documents*> scored;
  for (const EvaluationSet& set : corpus.sets) {
    if (set.task == Task::entities) scored.push_back(&set.gold);
  }
  const Documents training = training_documents(config, corpus);
  for (const ModelConfig& model : models_of(config))
    inputs.reading += reading_signature(model, training, scored).substr(0, 16);
  return inputs;
}

std::string run_group(const RunRequest& request) {
  const nlohmann::json all = {results_version, config_signature(request.config), request.inputs,
                              request.sweep, request.trial.value_or(no_trial)};
  return short_hash(all.dump());
}

fs::path run_folder(const fs::path& results, const RunRequest& request) {
  return run_folder(results, short_hash(std::format("{} {}", run_group(request), request.config.seed)));
}

fs::path run_folder(const fs::path& results, const std::string& id) { return results / "runs" / id; }

fs::path submission_folder(const fs::path& run_folder) { return run_folder / "submission"; }

bool prepare_run(const fs::path& run_folder, const RunRequest& request) {
  check_outside_corpus(run_folder, request.config.data.corpus);
  RunRequest next = request;
  std::optional<InfoFile> file;
  try {
    file = read_info_file(run_folder);
  } catch (const DamagedFile&) {
    if (!request.fresh) throw;
    fs::remove(run_folder / "info.json");
  }
  if (file && file->info.finished && !request.fresh) {
    RunRequest done = read_run_request(run_folder);
    if (done.config.data != request.config.data) {  // the corpus was moved
      done.config.data = request.config.data;
      write_file(run_folder / "config.toml", to_toml(done.config));
    }
    next.develop_only = request.develop_only && done.develop_only;
    next.submission = request.submission || done.submission;
    if (next.develop_only == done.develop_only && next.submission == done.submission) return false;
    const auto is_gone = [&](const std::string& id) {
      return !fs::exists(labeller_folder(run_folder / "../..", id));
    };
    if (std::ranges::any_of(file->info.labellers, is_gone)) {
      throw InputError(std::format(
          "run {} was pruned and can predict no more; --fresh trains it again, and replaces its scores",
          run_folder.filename().string()));
    }
  }
  // An earlier --fresh stands until a worker has acted on it.
  if (fs::exists(run_folder / "request.json")) {
    const auto earlier = read_json_file<RunRequest>(run_folder / "request.json");
    next.fresh |= earlier.fresh;
    next.generation = earlier.generation;
  }
  // In this order, a kill at any point leaves no result that passes for the new request's.
  if (file && (file->info.finished || request.fresh)) {
    file->info.finished = false;
    if (request.fresh) file->prediction_seconds = 0;
    write_json_file(run_folder / "info.json", *file);
  }
  write_file(run_folder / "config.toml", to_toml(next.config));
  nlohmann::json json = next;
  json["trial"] = next.trial.value_or(no_trial);
  json["group"] = run_group(next);
  write_json_file(run_folder / "request.json", json);
  return true;
}

RunRequest read_run_request(const fs::path& run_folder) {
  auto request = read_json_file<RunRequest>(run_folder / "request.json");
  if (const int trial = read_json_file<int>(run_folder / "request.json", "trial"); trial != no_trial)
    request.trial = trial;
  request.config = from_toml(read_file(run_folder / "config.toml"), run_folder / "config.toml");
  return request;
}

std::string read_run_group(const fs::path& run_folder) {
  return read_json_file<std::string>(run_folder / "request.json", "group");
}

std::optional<RunInfo> read_run_info(const fs::path& run_folder) {
  const std::optional<InfoFile> file = read_info_file(run_folder);
  return file ? std::optional(file->info) : std::nullopt;
}

void write_run_info(const fs::path& run_folder, const RunInfo& info) {
  const auto asked = read_json_file<RunInputs>(run_folder / "request.json", "inputs");
  const auto differs = [](const std::string& wanted, const std::string& found) {
    return !wanted.empty() && wanted != found;
  };
  if (differs(asked.data_hash, info.data_hash) || differs(asked.encoder_commit, info.encoder_commit)) {
    throw std::runtime_error(
        "the corpus or the encoder has changed since the run was started; start it again");
  }
  InfoFile file = read_info_file(run_folder).value_or(InfoFile{});
  file.info = info;
  file.info.machine = describe_machine();
  file.info.version = KDLAB_VERSION;
  if (info.finished) {
    file.records = present_records(run_folder, info);
    file.prediction_seconds += info.prediction_seconds;
  }
  write_json_file(run_folder / "info.json", file);
}

void settle_generation(const fs::path& run_folder, int generation) {
  auto request = read_json_file<nlohmann::json>(run_folder / "request.json");
  request["fresh"] = false;
  request["generation"] = generation;
  write_json_file(run_folder / "request.json", request);
}

std::vector<std::string> read_scored_labellers(const fs::path& run_folder) {
  const InfoFile file = read_info_file(run_folder).value_or(InfoFile{});
  std::vector<std::string> ids(file.records.size());
  std::ranges::transform(file.records, ids.begin(), &LabellerRecord::id);
  return ids;
}

Claim claim_as_worker(const fs::path& run_folder, const std::function<void()>& while_waiting) {
  return Claim(run_folder / "worker", while_waiting);
}

bool is_running(const fs::path& run_folder) {
  return is_claimed(run_folder) || is_claimed(run_folder / "worker");
}

std::vector<LabellerRecord> read_run_labellers(const fs::path& run_folder) {
  const InfoFile file = read_info_file(run_folder).value_or(InfoFile{});
  return file.info.finished ? file.records : present_records(run_folder, file.info);
}

double read_run_seconds(const fs::path& run_folder) {
  double seconds = read_info_file(run_folder).value_or(InfoFile{}).prediction_seconds;
  for (const LabellerRecord& record : read_run_labellers(run_folder)) seconds += record.seconds;
  return seconds;
}

}  // namespace kdlab

#pragma once

// The worker writes only into <results>/runs/<run>/, and kdlab records what it finds there in the database:
//   config.toml, request.json   its RunRequest
//   info.json                   its RunInfo
//   scores/                     the scored gold and its predictions, for each split and task
//   submission/                 its predictions in the challenge's layout

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "datasets/corpus.h"
#include "framework/config/config.h"
#include "framework/store/claim.h"
#include "framework/store/labeller_folder.h"

namespace kdlab {

/// What a config's corpus and encoder hold at present.
struct RunInputs {
  std::string data_hash;
  std::string encoder_commit;  // empty if it needs no encoder
  std::string reading;         // its models' reading_signature(); most often empty
  bool operator==(const RunInputs&) const = default;
};

/// What a worker is asked to do.
struct RunRequest {
  Config config;
  bool develop_only = false;
  bool submission = false;  // also predict the sentences that are not scored
  bool fresh = false;
  RunInputs inputs;
  std::string sweep;  // the name of the sweep whose trial this is
  std::optional<int> trial;
  // Part of its labellers' ids. `fresh` raises it until they are new, so that no run's weights are replaced.
  int generation = 0;
};

/// What a worker has found out. It is written before training starts, and again when the run ends.
struct RunInfo {
  std::string data_hash;
  std::string encoder_commit;
  std::string device;
  std::string precision;
  int threads = 0;
  std::vector<std::string> labellers;  // ids, in the order in which they are applied
  double prediction_seconds = 0;       // of this attempt
  bool finished = false;
  std::string machine;  // this and the version are filled in by write_run_info()
  std::string version;
  SentenceRules sentence_rules;           // that its training data taught; version 1 has none
  int shared_sentences = 0;               // as in Corpus
  std::vector<std::string> first_stages;  // ids of the labellers that `labellers` go on from, if any
};

/// Reads the corpus and finds the encoder, downloading what is missing, so that a worker needs no network.
RunInputs fetch_inputs(const Config& config);

/// The same for a corpus and an encoder that are at hand.
RunInputs inputs_of(const Config& config, const Corpus& corpus, const std::string& encoder_commit);

/// The same for the runs that differ only by seed, and different once the config, data or encoder changes.
std::string run_group(const RunRequest& request);

/// The folder's name is the run's id, a hash of its group and seed.
std::filesystem::path run_folder(const std::filesystem::path& results, const RunRequest& request);
std::filesystem::path run_folder(const std::filesystem::path& results, const std::string& id);

/// Returns false, changing nothing, if the folder holds all that is asked for. Otherwise readies it for a
/// worker, which resumes whatever was begun. Call it under the folder's claim.
bool prepare_run(const std::filesystem::path& run_folder, const RunRequest& request);

RunRequest read_run_request(const std::filesystem::path& run_folder);

/// Its group when it was prepared. A later kdlab, with other keys, might compute another.
std::string read_run_group(const std::filesystem::path& run_folder);

/// Empty until a worker has started.
std::optional<RunInfo> read_run_info(const std::filesystem::path& run_folder);

/// Adds the machine and kdlab's version. Throws if the data or the encoder is not the one requested.
void write_run_info(const std::filesystem::path& run_folder, const RunInfo& info);

/// Answers a `fresh` request, so that a requeued worker resumes this generation's labellers.
void settle_generation(const std::filesystem::path& run_folder, int generation);

/// The ids of the labellers behind its scores. They stand while a further pass or a fresh one is under way.
/// Empty until it has finished once.
std::vector<std::string> read_scored_labellers(const std::filesystem::path& run_folder);

/// What a worker holds while it works, so that its run shows as running also when no kdlab waits for it.
Claim claim_as_worker(const std::filesystem::path& run_folder,
                      const std::function<void()>& while_waiting = {});

/// Whether a kdlab or a worker holds the folder.
bool is_running(const std::filesystem::path& run_folder);

/// Its labellers' records: as they were when the run finished, else those begun so far.
std::vector<LabellerRecord> read_run_labellers(const std::filesystem::path& run_folder);

/// What the run has cost, summed over resumptions and reused labellers.
double read_run_seconds(const std::filesystem::path& run_folder);

std::filesystem::path submission_folder(const std::filesystem::path& run_folder);

}  // namespace kdlab

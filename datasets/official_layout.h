#pragma once

// The folders of the eHealth-KD 2021 challenge: ref/<split>/ with annotated files, eval/<split>/<scenario>/
// with the gold of each scenario, and submissions as <split>/run<N>/<scenario>/. Each line is a sentence.

#include <filesystem>

#include "datasets/evaluation_set.h"
#include "datasets/splits.h"

namespace kdlab {

/// Whether a folder has ref/ and eval/.
bool has_official_layout(const std::filesystem::path& path);

/// The splits in ref/, cut at their line ends. File names such as medline.25.txt or notes.40.en.txt give
/// source and language.
Splits read_official_splits(const std::filesystem::path& path, Problems& problems);

/// The sets in eval/. Their files do not say where a sentence is from, but the splits have the same
/// sentences.
std::vector<EvaluationSet> read_official_sets(const std::filesystem::path& path, const Splits& splits,
                                              const Labels& symmetric);

/// The task of scenario 1, 2 or 3. Throws InputError on any other number.
Task scenario_task(int number);

/// "scenario1-main", "scenario2-taskA" or "scenario3-taskB".
std::string scenario_folder(Task task);

/// One scenario's gold, from a split's folder such as eval/testing.
EvaluationSet read_scenario(const std::filesystem::path& split_folder, Task task);

/// Writes `submission`/<split>/run1/<scenario folder>/output.txt and output.ann. As in the challenge's
/// corpus, an entity that a model found gets a fragment per word.
void write_submission(const std::filesystem::path& submission, const EvaluationSet& set, Documents predicted);

/// The fragments with which write_submission() writes the entity.
std::vector<Span> submitted_spans(const Entity& entity, std::u32string_view text);

/// A submitted run's answer to a set, with one document per gold one. `run_folder` is such as testing/run1.
/// A sentence that the run leaves out has no annotations, and one that is not scored may come without.
/// Throws InputError on a submitted sentence that is not in the gold.
Documents read_submitted(const std::filesystem::path& run_folder, const EvaluationSet& set);

}  // namespace kdlab

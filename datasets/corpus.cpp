#include "datasets/corpus.h"

#include <algorithm>
#include <array>
#include <format>
#include <unordered_map>

#include "datasets/formats/brat.h"
#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "datasets/splits.h"

namespace kdlab {
namespace {

/// The scenarios in eval/. Their files do not say where a sentence is from, but ref/ has the same sentences.
std::vector<Scenario> official_scenarios(const std::filesystem::path& path, const Splits& splits) {
  std::unordered_map<std::string_view, const Sentence*> known;
  for (const Sentences* split : {&splits.develop, &splits.testing}) {
    for (const Sentence& sentence : *split) known.emplace(sentence.text, &sentence);
  }
  std::vector<Scenario> scenarios;
  for (const char* split : {"develop", "testing"}) {
    for (const int number : {1, 2, 3}) {
      for (Sentence& sentence : scenarios.emplace_back(read_scenario(path / "eval" / split, number)).gold) {
        const auto found = known.find(sentence.text);
        if (found == known.end()) continue;
        sentence.source = found->second->source;
        sentence.language = found->second->language;
      }
    }
  }
  return scenarios;
}

std::vector<Scenario> own_scenarios(const Splits& splits) {
  const bool has_relations =
      std::ranges::any_of(splits.training, [](auto& s) { return !s.relations.empty(); });
  std::vector<Scenario> scenarios;
  for (const Scenario& scenario :
       {own_scenario("develop", splits.develop), own_scenario("testing", splits.testing)}) {
    for (const int number : {1, 2, 3}) {
      if (has_relations || number == 2) scenarios.emplace_back(scenario).number = number;
    }
  }
  return scenarios;
}

}  // namespace

Sentence with_solid_spans(Sentence sentence) {
  const std::u32string text = decode_utf8(sentence.text);
  for (Entity& entity : sentence.entities) {
    if (auto solid = solid_spans(entity.spans, text); !solid.empty()) entity.spans = std::move(solid);
  }
  return sentence;
}

Scenario own_scenario(std::string split, Sentences gold) {
  for (Sentence& sentence : gold) sentence = with_solid_spans(std::move(sentence));
  return {.split = std::move(split), .gold = std::move(gold), .score_unannotated = true};
}

Corpus load_corpus(const std::filesystem::path& path, const DataConfig& config) {
  Problems problems;
  Splits splits;
  Corpus corpus;
  if (has_official_layout(path)) {
    if (config.folds != 0) {
      throw InputError(
          std::format("{} has its own splits; for folds, set the corpus to its ref/training", path.string()));
    }
    splits = read_official_splits(path, problems);
    problems.throw_if_any();
    corpus.scenarios = official_scenarios(path, splits);
  } else {
    std::vector<AnnotatedFile> files = read_annotated(path, config.sentences, problems);
    problems.throw_if_any();
    splits = split_files(std::move(files), config);
    corpus.scenarios = own_scenarios(splits);
  }
  if (std::ranges::all_of(splits.training, [](const Sentence& s) { return s.entities.empty(); })) {
    throw InputError(std::format("the training split of {} has no entities", path.string()));
  }
  corpus.training = std::move(splits.training);
  corpus.develop = std::move(splits.develop);
  std::string hashes = hash_sentences(corpus.training) + hash_sentences(corpus.develop);
  for (const Scenario& scenario : corpus.scenarios) hashes += hash_sentences(scenario.gold);
  corpus.hash = sha256(hashes);
  return corpus;
}

std::string hash_sentences(const Sentences& sentences) {
  std::string all;
  const auto end = std::back_inserter(all);
  for (const Sentence& sentence : sentences) {
    std::format_to(end, "S{} {}\n", sentence.text.size(), sentence.text);
    for (const Entity& entity : sentence.entities) {
      all += "T " + entity.label;
      for (const Span span : entity.spans) std::format_to(end, " {} {}", span.start, span.end);
      all += '\n';
    }
    for (const Relation& r : sentence.relations) std::format_to(end, "R {} {} {}\n", r.label, r.head, r.tail);
    for (const std::string& label : sentence.crossing) std::format_to(end, "X {}\n", label);
  }
  return sha256(all);
}

bool is_scored(const Scenario& scenario, const Sentence& gold) {
  return scenario.score_unannotated || !gold.entities.empty();
}

std::string scenario_folder(int number) {
  constexpr std::array folders{"scenario1-main", "scenario2-taskA", "scenario3-taskB"};
  if (number < 1 || number > 3)
    throw InputError(std::format("there is no scenario {}, only 1, 2 and 3", number));
  return folders[number - 1];
}

Scenario read_scenario(const std::filesystem::path& split_folder, int number) {
  return {.split = (split_folder / "").parent_path().filename(),
          .number = number,
          .gold = without_places(read_brat_leniently(split_folder / scenario_folder(number) / "output.txt"))};
}

void write_submission(const std::filesystem::path& submission, const Scenario& scenario,
                      const Sentences& predicted) {
  write_brat(submission / scenario.split / "run1" / scenario_folder(scenario.number) / "output.txt",
             predicted);
}

}  // namespace kdlab

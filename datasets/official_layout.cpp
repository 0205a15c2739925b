#include "datasets/official_layout.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <format>
#include <unordered_map>

#include "datasets/formats/brat.h"
#include "datasets/formats/brat_lines.h"

namespace kdlab {
namespace {

void name_source(Document& document, const std::string& stem) {
  document.source = stem.substr(0, stem.find('.'));
  const std::string last = stem.substr(stem.rfind('.') + 1);
  if (last != stem && last.size() == 2 && std::islower(static_cast<unsigned char>(last[0]))) {
    document.language = last;
  } else if (document.source == "cord" || document.source == "medline" || document.source == "wikinews") {
    document.language = document.source == "cord" ? "en" : "es";
  }
}

std::u32string letters_and_digits(std::u32string_view text) {
  std::u32string kept;
  for (const char32_t c : text) {
    if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK))
      kept += static_cast<char32_t>(u_tolower(static_cast<UChar32>(c)));
  }
  return kept;
}

/// For each submitted sentence, the index of the gold one that it stands for.
std::vector<std::size_t> pair_with_gold(const Documents& submitted,
                                        const std::vector<std::u32string_view>& gold,
                                        const std::filesystem::path& file) {
  std::vector<std::size_t> indices;
  std::size_t next = 0;
  for (const Document& sentence : submitted) {
    if (next < gold.size() && gold[next] != sentence.text) {
      const std::u32string letters = letters_and_digits(sentence.text);
      while (next < gold.size() && letters_and_digits(gold[next]) != letters) ++next;
    }
    if (next == gold.size()) {
      throw InputError(std::format("{}:{}: this sentence is not in the gold, or not in its order: {}",
                                   file.string(), sentence.line, excerpt(encode_utf8(sentence.text))));
    }
    indices.push_back(next++);
  }
  return indices;
}

}  // namespace

bool has_official_layout(const std::filesystem::path& path) {
  return std::filesystem::is_directory(path / "ref") && std::filesystem::is_directory(path / "eval");
}

Splits read_official_splits(const std::filesystem::path& path, Problems& problems) {
  const auto read = [&](const char* split) {
    Problems own;
    Documents documents = documents_of(read_folder(path / "ref" / split, own).files);
    std::ranges::move(own.messages, std::back_inserter(problems.messages));
    for (const auto& [description, number] : own.counts) problems.count(description, number);
    problems.notes.push_back(std::format("Split {}: {}", split, (path / "ref" / split / "").string()));
    for (Document& document : documents) {
      name_source(document, std::filesystem::path(document.file).stem());
      cut_sentences(document, {.split = SentenceSplit::lines});
    }
    return documents;
  };
  problems.notes.emplace_back("Format: brat, in the layout of the eHealth-KD challenge");
  return {read("training"), read("develop"), read("testing")};
}

std::vector<EvaluationSet> read_official_sets(const std::filesystem::path& path, const Splits& splits,
                                              const Labels& symmetric) {
  std::unordered_map<std::u32string_view, const Document*> origins;
  for (const Documents* split : {&splits.develop, &splits.testing}) {
    for (const Document& document : *split) {
      for (const Sentence& sentence : document.sentences)
        origins.emplace(slice(document.text, sentence.span), &document);
    }
  }
  std::vector<EvaluationSet> sets;
  for (const char* split : {"develop", "testing"}) {
    for (const Task task : all_tasks) {
      EvaluationSet& set = sets.emplace_back(read_scenario(path / "eval" / split, task));
      set.symmetric = symmetric;
      for (Document& sentence : set.gold) {
        sentence.name = scenario_folder(task) + "/output";
        const auto found = origins.find(sentence.text);
        if (found == origins.end()) continue;
        sentence.source = found->second->source;
        sentence.language = found->second->language;
      }
    }
  }
  return sets;
}

Task scenario_task(int number) {
  if (number < 1 || number > 3)
    throw InputError(std::format("there is no scenario {}, only 1, 2 and 3", number));
  return static_cast<Task>(number);
}

std::string scenario_folder(Task task) {
  return std::array{"scenario1-main", "scenario2-taskA", "scenario3-taskB"}.at(static_cast<int>(task) - 1);
}

EvaluationSet read_scenario(const std::filesystem::path& split_folder, Task task) {
  return {.split = (split_folder / "").parent_path().filename(),
          .task = task,
          .gold = read_brat_lines(split_folder / scenario_folder(task) / "output.txt"),
          .official_layout = true};
}

std::vector<Span> submitted_spans(const Entity& entity, std::u32string_view text) {
  std::vector<Span> words = entity.id.empty() ? solid_spans(entity.spans, text) : std::vector<Span>();
  return words.empty() ? entity.spans : words;
}

void write_submission(const std::filesystem::path& submission, const EvaluationSet& set,
                      Documents predicted) {
  for (Document& document : predicted) {
    for (Entity& entity : document.entities) entity.spans = submitted_spans(entity, document.text);
    std::erase_if(document.relations, std::mem_fn(&Relation::tentative));
  }
  write_brat(submission / set.split / "run1" / scenario_folder(set.task) / "output.txt", predicted);
}

Documents read_submitted(const std::filesystem::path& run_folder, const EvaluationSet& set) {
  const std::filesystem::path file = run_folder / scenario_folder(set.task) / "output.txt";
  std::vector<std::u32string_view> texts;  // of the gold sentences
  std::vector<bool> scored;
  for (const Document& gold : set.gold) {
    if (gold.sentences.empty()) texts.push_back(gold.text);
    for (const Sentence& sentence : gold.sentences) texts.push_back(slice(gold.text, sentence.span));
    scored.resize(texts.size(), is_scored(set, gold));
  }
  std::vector<std::size_t> indices;
  Documents submitted = read_brat_lines(file, [&](const Documents& bare) {
    indices = pair_with_gold(bare, texts, file);
    std::vector<bool> needed;
    needed.reserve(indices.size());
    for (const std::size_t index : indices) needed.push_back(scored[index]);
    return needed;
  });

  Documents answers;
  answers.reserve(set.gold.size());
  // In the official layout a submitted sentence keeps its own text, in which its fragments are cut at spaces.
  if (set.official_layout) {
    answers.resize(set.gold.size());
    for (std::size_t i = 0; i < indices.size(); ++i) answers[indices[i]] = std::move(submitted[i]);
    return answers;
  }
  for (const Document& gold : set.gold) answers.push_back(as_given(gold, Task::end_to_end));
  annotate_sentences(answers, [&](Documents& sentences) {
    for (std::size_t i = 0; i < indices.size(); ++i)
      sentences[indices[i]] = with_solid_spans(std::move(submitted[i]));
  });
  return answers;
}

}  // namespace kdlab

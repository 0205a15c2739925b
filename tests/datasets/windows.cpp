#include "datasets/windows.h"

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "datasets/annotation_schema.h"
#include "tests/support/documents.h"

namespace kdlab::test {
namespace {

/// Random sentences as one document, with a relation from each sentence to the next where both have entities.
Document chained(unsigned seed) {
  Document whole;
  for (const Document& sentence : random_sentences(seed, 12)) {
    const int start = std::ssize(whole.text), first = std::ssize(whole.entities);
    whole.text += sentence.text + U"\n";
    whole.sentences.push_back({{start, start + static_cast<int>(sentence.text.size())}});
    for (const Entity& entity : sentence.entities) whole.entities.push_back(shifted(entity, start));
    if (first > 0 && !sentence.entities.empty()) whole.relations.push_back({"next", first - 1, first});
  }
  return whole;
}

TEST_CASE("windows are as full as they may be, and annotating them keeps all that lies within one") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Document whole = chained(seed);
    const int words = static_cast<int>(seed) * 3;
    const Documents windows = split_windows({whole}, words);
    CHECK(split_sentences(windows).size() == whole.sentences.size());
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const auto size = std::ssize(split_words(windows[i].text));
      CHECK((size <= words || windows[i].sentences.size() == 1));
      if (i + 1 < windows.size())
        CHECK(size + std::ssize(split_words(split_sentences(windows[i + 1])[0].text)) > words);
    }
    Documents kept{whole};
    annotate_windows(kept, words, [](Documents&) {});
    CHECK(kept[0].sentences == whole.sentences);
    CHECK(kept[0].entities == whole.entities);
    CHECK(std::ssize(kept[0].relations) + count_beyond_window({whole}, words) == std::ssize(whole.relations));
  }
  CHECK(count_beyond_window({chained(1)}, 1000) == 0);
  CHECK(count_beyond_window({chained(1)}, 0) == std::ssize(chained(1).relations));
}

TEST_CASE("entities overlap only in the ways that training shows") {
  const Document bank{.text = U"Bank of Peru opens", .entities = {{"ORG", {{0, 12}}}, {"LOC", {{8, 12}}}}};
  const AnnotationSchema nested = schema_of({bank}, WordSplit::punctuation, {});
  CHECK_FALSE(nested.gaps);
  const std::vector<Entity> candidates{{"LOC", {{8, 12}}, "", 0.9F},
                                       {"ORG", {{0, 12}}, "", 0.8F},
                                       {"ORG", {{0, 4}}, "", 0.7F},
                                       {"LOC", {{8, 18}}, "", 0.6F},
                                       {"LOC", {{13, 18}}, "", 0.5F}};
  CHECK(compatible_entities(candidates, nested) == std::vector{1, 0, 4});
  CHECK(compatible_entities(candidates, {}) == std::vector{2, 0, 4});
  CHECK(schema_of({{.text = U"a b c", .entities = {{"X", {{0, 1}, {4, 5}}}}}}, WordSplit::punctuation, {})
            .gaps);
}

}  // namespace
}  // namespace kdlab::test

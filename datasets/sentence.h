#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

/// Unicode code points from the start of the sentence, end exclusive.
struct Span {
  int start = 0;
  int end = 0;
  auto operator<=>(const Span&) const = default;
};

struct Entity {
  std::string label;
  std::vector<Span> spans;  // its fragments, at least one
  std::string id;           // as in its file ("T7"); empty for a predicted entity
  float confidence = 1;
  bool operator==(const Entity&) const = default;
};

struct Relation {
  std::string label;
  int head = 0;  // indices into the sentence's entities
  int tail = 0;
  float confidence = 1;
  bool operator==(const Relation&) const = default;
};

/// The one relation label with a meaning of its own: it is symmetric and transitive.
inline constexpr std::string_view same_as = "same-as";

struct Sentence {
  std::string text;  // UTF-8
  std::vector<Entity> entities;
  std::vector<Relation> relations;
  std::string source;    // such as "medline"; empty if unknown
  std::string language;  // "es", "en"; empty if unknown
  // The labels of the relations that lead from here to another sentence. They count as missed.
  std::vector<std::string> crossing;
  bool operator==(const Sentence&) const = default;
};

using Sentences = std::vector<Sentence>;

/// How a text is cut into sentences: one per line, or by Unicode's rules. Never inside an entity.
enum class SentenceSplit { lines, running };

/// Throws InputError unless the name is "lines" or "running".
SentenceSplit sentence_split_named(std::string_view name);

/// The entity's fragments, joined by spaces. Whatever lies outside the sentence is left out.
std::string text_of(const Entity& entity, const Sentence& sentence);

}  // namespace kdlab

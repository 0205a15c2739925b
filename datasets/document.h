#pragma once

// The Document, which every reader makes, every model annotates and every metric scores.

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/io/text.h"

namespace kdlab {

struct Entity {
  std::string label;
  std::vector<Span> spans;  // its fragments, at least one
  std::string id;           // as in its file ("T7"); empty for an entity that a model found
  float confidence = 1;
  bool operator==(const Entity&) const = default;
};

struct Relation {
  /// In place of an index: the entity is in another document, as when a document is taken apart into its
  /// sentences. Such a relation matches no other.
  static constexpr int elsewhere = -1;

  std::string label;
  int head = 0;  // indices into the document's entities
  int tail = 0;
  float confidence = 1;
  bool tentative = false;  // too unsure for the challenge's rules, which reward caution; they leave it out

  bool leaves_document() const { return head == elsewhere || tail == elsewhere; }
  bool operator==(const Relation&) const = default;
};

/// The one relation label with a meaning of its own: it is symmetric and transitive.
inline constexpr std::string_view same_as = "same-as";

using Labels = std::set<std::string>;

struct Sentence {
  Span span;             // without the white space around it
  std::size_t line = 1;  // of the document's file
  bool operator==(const Sentence&) const = default;
};

/// All offsets count the code points of `text`.
struct Document {
  std::u32string text;
  std::vector<Entity> entities;
  std::vector<Relation> relations;  // between any two entities
  std::vector<Sentence> sentences;  // ascending. Until the text is cut there are none, and it counts as one
  std::vector<Span> tokens;         // ascending, if the file gave any
  std::string name;
  std::string language;  // such as "es"; empty if unknown
  std::string source;    // such as "medline"; empty if unknown
  std::string file;      // that it was read from, for messages
  std::size_t line = 1;  // in which it starts there
  Labels symmetric;      // the relation labels that its file says have no direction, same-as aside
  bool operator==(const Document&) const = default;
};

using Documents = std::vector<Document>;

/// At least 1.
int sentence_count(const Document& document);

/// The index of the sentence in which the entity's first visible character lies.
int sentence_of(const Entity& entity, const Document& document);

/// Whether the entity goes on past the end of the sentence that it starts in.
bool is_cut(const Entity& entity, const Document& document);

/// Whether both ends start in one sentence.
bool is_within_sentence(const Relation& relation, const Document& document);

/// The line of the document's file in which the character at this offset lies.
std::size_t line_at(const Document& document, int offset);

/// Where split_sentences() puts an entity.
struct EntityPosition {
  int sentence = 0;
  int index = 0;  // among that sentence's entities
};
std::vector<EntityPosition> entity_positions(const Document& document);

/// Each sentence as a document of its own, with the entities that start in it and the relations whose head
/// they are. The spans of an entity that is cut reach past its sentence's text.
Documents split_sentences(const Document& document);
Documents split_sentences(const Documents& documents);

/// For a model that reads one sentence at a time: shows it the sentences of all the documents, and replaces
/// the documents' annotations by those that it leaves there.
void annotate_sentences(Documents& documents, const std::function<void(Documents& sentences)>& annotate);

/// Moves the entity's fragments so many code points on.
Entity shifted(Entity entity, int distance);

/// The entity's fragments, joined by spaces. Whatever lies outside the text is left out.
std::string text_of(const Entity& entity, const Document& document);

/// Gives each entity a fragment per word, so that the way in which its fragments were written is lost.
Document with_solid_spans(Document document);

}  // namespace kdlab

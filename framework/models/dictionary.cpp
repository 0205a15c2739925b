#include "framework/models/dictionary.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "datasets/io/files.h"
#include "framework/models/model_card.h"

namespace kdlab {
namespace {

using Entries = std::map<std::string, std::string>;

/// Lower-cased one code point at a time, which keeps offsets.
std::vector<std::string> lower_characters(const std::string& text, std::vector<bool>* in_word = nullptr) {
  const auto unicode = icu::UnicodeString::fromUTF8(text);
  std::vector<std::string> characters;
  for (int i = 0; i < unicode.length(); i = unicode.moveIndex32(i, 1)) {
    const UChar32 c = unicode.char32At(i);
    icu::UnicodeString(u_tolower(c)).toUTF8String(characters.emplace_back());
    if (in_word) in_word->push_back((U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK)) != 0 || c == '_');
  }
  return characters;
}

std::vector<std::string> entity_keys(const Sentence& sentence) {
  std::vector<std::string> keys;
  for (const Entity& entity : sentence.entities) {
    std::string& key = keys.emplace_back();
    for (const std::string& character : lower_characters(text_of(entity, sentence))) key += character;
  }
  return keys;
}

std::string pair_key(const Sentence& sentence, const std::vector<std::string>& keys, int head, int tail) {
  return keys[head] + '\t' + sentence.entities[head].label + '\t' + keys[tail] + '\t' +
         sentence.entities[tail].label;
}

void find_entities(Sentence& sentence, const Entries& entries) {
  std::vector<bool> in_word{false};  // one place ahead of the characters
  const auto characters = lower_characters(sentence.text, &in_word);
  in_word.push_back(false);
  const auto is_border = [&](int place) { return in_word[place] != in_word[place + 1]; };
  sentence.entities.clear();
  for (int start = 0; start < std::ssize(characters); ++start) {
    if (!is_border(start)) continue;
    std::string key;
    for (int end = start + 1; end <= std::ssize(characters); ++end) {
      key += characters[end - 1];
      const auto next = entries.lower_bound(key);
      if (next == entries.end() || !next->first.starts_with(key)) break;
      if (next->first == key && is_border(end)) sentence.entities.push_back({next->second, {{start, end}}});
    }
  }
}

void find_relations(Sentence& sentence, const Entries& entries) {
  const auto keys = entity_keys(sentence);
  for (int head = 0; head < std::ssize(keys); ++head) {
    for (int tail = 0; tail < std::ssize(keys); ++tail) {
      const auto entry = entries.find(pair_key(sentence, keys, head, tail));
      if (entry != entries.end()) sentence.relations.push_back({entry->second, head, tail});
    }
  }
}

class Dictionary : public Labeller {
 public:
  explicit Dictionary(const nlohmann::json& stored)
      : find_(stored.at("task") == "entities" ? find_entities : find_relations),
        entries_(stored.at("entries").get<Entries>()) {}

  void annotate(Sentences& sentences, const Decoding&) override {
    for (Sentence& sentence : sentences) {
      sentence.relations.clear();
      find_(sentence, entries_);
    }
  }

 private:
  void (*find_)(Sentence&, const Entries&);
  Entries entries_;
};

void save_dictionary(const std::filesystem::path& folder, const char* task, const Entries& entries) {
  std::set<std::string> types;
  for (const auto& entry : entries) types.insert(entry.second);
  write_file(folder / "dictionary.json", nlohmann::json{{"task", task}, {"entries", entries}}.dump());
  write_model_card(folder, {.labeller = "dictionary", .types = {types.begin(), types.end()}});
}

}  // namespace

void save_entity_dictionary(const std::filesystem::path& folder, const Sentences& training) {
  Entries entries;
  for (const Sentence& sentence : training) {
    const auto keys = entity_keys(sentence);
    for (std::size_t i = 0; i < keys.size(); ++i) entries[keys[i]] = sentence.entities[i].label;
  }
  save_dictionary(folder, "entities", entries);
}

void save_relation_dictionary(const std::filesystem::path& folder, const Sentences& training) {
  Entries entries;
  for (const Sentence& sentence : training) {
    const auto keys = entity_keys(sentence);
    for (const Relation& relation : sentence.relations) {
      entries[pair_key(sentence, keys, relation.head, relation.tail)] = relation.label;
    }
  }
  save_dictionary(folder, "relations", entries);
}

std::unique_ptr<Labeller> load_dictionary(const std::filesystem::path& folder) {
  return std::make_unique<Dictionary>(nlohmann::json::parse(read_file(folder / "dictionary.json")));
}

}  // namespace kdlab

#include "framework/models/dictionary.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "datasets/io/composed.h"
#include "datasets/io/files.h"
#include "framework/models/model_card.h"

namespace kdlab {
namespace {

using Entries = std::map<std::string, std::string>;

/// One code point at a time, which keeps offsets.
std::string lower_case(std::u32string text) {
  for (char32_t& c : text) c = u_tolower(c);
  return encode_utf8(text);
}

std::vector<std::string> entity_keys(const Document& sentence) {
  std::vector<std::string> keys;
  keys.reserve(sentence.entities.size());
  for (const Entity& entity : sentence.entities)
    keys.push_back(lower_case(composed(decode_utf8(text_of(entity, sentence)))));
  return keys;
}

std::string pair_key(const Document& sentence, const std::vector<std::string>& keys, int head, int tail) {
  return keys[head] + '\t' + sentence.entities[head].label + '\t' + keys[tail] + '\t' +
         sentence.entities[tail].label;
}

void find_entities(Document& sentence, const Entries& entries) {
  const auto [text, origins] = composed_with_origins(sentence.text);
  const int size = std::ssize(text);
  const auto in_word = [&](int i) {
    return i >= 0 && i < size &&
           ((U_GET_GC_MASK(text[i]) & (U_GC_L_MASK | U_GC_N_MASK)) != 0 || text[i] == '_');
  };
  const auto is_border = [&](int i, int Span::* side) {
    return in_word(i - 1) != in_word(i) &&
           (sentence.tokens.empty() || std::ranges::binary_search(sentence.tokens, origins[i], {}, side));
  };
  sentence.entities.clear();
  for (int start = 0; start < size; ++start) {
    if (!is_border(start, &Span::start)) continue;
    std::string key;
    for (int end = start + 1; end <= size; ++end) {
      key += lower_case({text[end - 1]});
      const auto next = entries.lower_bound(key);
      if (next == entries.end() || !next->first.starts_with(key)) break;
      if (next->first == key && is_border(end, &Span::end))
        sentence.entities.push_back({next->second, {{origins[start], origins[end]}}});
    }
  }
}

void find_relations(Document& sentence, const Entries& entries) {
  const auto keys = entity_keys(sentence);
  for (int head = 0; head < std::ssize(keys); ++head) {
    for (int tail = 0; tail < std::ssize(keys); ++tail) {
      const auto entry = entries.find(pair_key(sentence, keys, head, tail));
      if (entry != entries.end()) sentence.relations.push_back({entry->second, head, tail});
    }
  }
}

class Dictionary : public Model {
 public:
  explicit Dictionary(const nlohmann::json& stored)
      : find_(stored.at("task") == "entities" ? find_entities : find_relations) {
    // Version 1 kept accents as the training files spelled them.
    for (const auto& [key, label] : stored.at("entries").items())
      entries_[encode_utf8(composed(decode_utf8(key)))] = label;
  }

  void annotate(Documents& documents, const Decoding&) override {
    annotate_sentences(documents, [&](Documents& sentences) {
      for (Document& sentence : sentences) {
        sentence.relations.clear();
        find_(sentence, entries_);
      }
    });
  }

 private:
  void (*find_)(Document&, const Entries&);
  Entries entries_;
};

}  // namespace

void fit_dictionary(const std::filesystem::path& folder, const std::string& task,
                    const Documents& sentences) {
  Entries entries;
  for (const Document& sentence : sentences) {
    const auto keys = entity_keys(sentence);
    if (task == "entities") {
      for (std::size_t i = 0; i < keys.size(); ++i) entries[keys[i]] = sentence.entities[i].label;
    } else {
      for (const Relation& r : sentence.relations)
        entries[pair_key(sentence, keys, r.head, r.tail)] = r.label;
    }
  }
  Labels types;
  for (const auto& [key, label] : entries) types.insert(label);
  write_file(folder / "dictionary.json", nlohmann::json{{"task", task}, {"entries", entries}}.dump());
  write_model_card(folder, {.labeller = "dictionary", .types = {types.begin(), types.end()}});
}

std::unique_ptr<Model> load_dictionary(const std::filesystem::path& folder, const Compute&) {
  return std::make_unique<Dictionary>(nlohmann::json::parse(read_file(folder / "dictionary.json")));
}

}  // namespace kdlab

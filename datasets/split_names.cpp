#include "datasets/split_names.h"

#include <map>
#include <set>

#include "datasets/io/text.h"

namespace kdlab {
namespace {

/// The runs of letters, each also cut where a capital follows a small letter.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char c : name) {
    const bool starts_word = std::isupper(c) && !words.back().empty() && std::islower(words.back().back());
    if (!std::isalpha(c) || starts_word) words.emplace_back();
    if (std::isalpha(c)) words.back() += static_cast<char>(c);
  }
  return words;
}

}  // namespace

std::string split_named(std::string_view word) {
  static const std::map<std::string, std::string> splits{
      {"train", "training"},       {"training", "training"},   {"dev", "develop"},     {"devel", "develop"},
      {"develop", "develop"},      {"development", "develop"}, {"val", "develop"},     {"valid", "develop"},
      {"validation", "develop"},   {"testa", "develop"},       {"test", "testing"},    {"testing", "testing"},
      {"testb", "testing"},        {"heldout", "testing"},     {"holdout", "testing"}, {"eval", "evaluation"},
      {"evaluation", "evaluation"}};
  std::string lower = ascii_lower(word);
  for (const std::string_view suffix : {"set", "data"}) {
    if (!lower.ends_with(suffix)) continue;
    lower.resize(lower.size() - suffix.size());
    // Capitals before it are the corpus's own name, as in "NCBItrainset".
    const std::size_t capitals = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (!splits.contains(lower) && capitals < lower.size()) lower.erase(0, capitals);
  }
  const auto found = splits.find(lower);
  return found == splits.end() ? "" : found->second;
}

std::string split_mentioned(const std::filesystem::path& name) {
  for (const std::filesystem::path& part : name) {
    std::set<std::string> splits{split_named(part.stem().native())};
    for (const std::string& word : words_of_name(part.native())) splits.insert(split_named(word));
    splits.erase("");
    if (splits.size() > 1) splits.erase("evaluation");
    if (splits.size() == 1) return *splits.begin();
  }
  return "";
}

}  // namespace kdlab

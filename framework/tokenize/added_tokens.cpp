#include "framework/tokenize/added_tokens.h"

#include <algorithm>

#include "framework/tokenize/characters.h"

namespace kdlab::subword {
namespace {

bool touches_word(std::string_view before, std::string_view after) {
  bool touches = false;
  each_character(before, [&](UChar32 c, std::string_view) { touches = is_word_character(c); });
  std::size_t at = 0;
  return touches || (!after.empty() && is_word_character(next_character(after, at)));
}

}  // namespace

AddedToken read_added_token(const json::value& description, int id) {
  const bool special = value_or(description, "special", false);
  return {.id = id,
          .content = std::string(required<std::string_view>(description, "content")),
          .special = special,
          .normalized = value_or(description, "normalized", !special),
          .single_word = value_or(description, "single_word", false),
          .lstrip = value_or(description, "lstrip", false),
          .rstrip = value_or(description, "rstrip", false)};
}

json::value describe_added_token(const AddedToken& token) {
  return {{"id", token.id},          {"content", token.content}, {"single_word", token.single_word},
          {"lstrip", token.lstrip},  {"rstrip", token.rstrip},   {"normalized", token.normalized},
          {"special", token.special}};
}

void TokenFinder::add(AddedToken token) {
  if (token.content.empty()) return;
  const auto position = std::ranges::lower_bound(tokens_, token.content, {}, &AddedToken::content);
  tokens_.insert(position, std::move(token));
}

const AddedToken* TokenFinder::longest_at(std::string_view text) const {
  const AddedToken* longest = nullptr;
  auto candidate = tokens_.begin();
  for (std::size_t length = 1; length <= text.size(); ++length) {
    const std::string_view prefix = text.substr(0, length);
    candidate = std::ranges::lower_bound(candidate, tokens_.end(), prefix, std::less(), &AddedToken::content);
    if (candidate == tokens_.end() || !candidate->content.starts_with(prefix)) break;
    if (candidate->content == prefix) longest = &*candidate;
  }
  return longest;
}

std::vector<Segment> TokenFinder::split(std::string_view text) const {
  std::vector<Segment> segments;
  std::size_t taken = 0;  // the text before this offset is in `segments`
  for (std::size_t at = 0; at < text.size();) {
    const AddedToken* token = longest_at(text.substr(at));
    const std::size_t start = at;
    at += token ? token->content.size() : 1;
    if (!token || (token->single_word && touches_word(text.substr(0, start), text.substr(at)))) continue;
    const std::string_view before = strip(text.substr(taken, start - taken), false, token->lstrip);
    if (!before.empty()) segments.push_back({before});
    segments.push_back({token->content, token});
    if (token->rstrip) at = text.size() - strip(text.substr(at), true, false).size();
    taken = at;
  }
  if (taken < text.size()) segments.push_back({text.substr(taken)});
  return segments;
}

}  // namespace kdlab::subword

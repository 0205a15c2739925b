#include "datasets/windows.h"

#include <algorithm>
#include <utility>

#include "datasets/words.h"

namespace kdlab {
namespace {

using SentenceLists = std::vector<std::vector<Sentence>>;

/// Makes each window one sentence of its document, and returns the sentences that these had.
SentenceLists fuse_windows(Documents& documents, int words) {
  SentenceLists lists;
  for (Document& document : documents)
    lists.push_back(std::exchange(document.sentences, sentence_windows(document, words)));
  return lists;
}

/// Gives the parts that split_sentences() made of those documents their own sentences again.
void unfuse(Documents& parts, const Documents& fused, const SentenceLists& lists) {
  auto part = parts.begin();
  for (std::size_t i = 0; i < fused.size(); ++i) {
    if (lists[i].empty()) ++part;
    for (auto sentence = lists[i].begin(); const Sentence& window : fused[i].sentences) {
      const auto [start, end] = window.span;
      part->sentences.clear();
      for (; sentence != lists[i].end() && sentence->span.end <= end; ++sentence)
        part->sentences.push_back(
            {{sentence->span.start - start, sentence->span.end - start}, sentence->line});
      ++part;
    }
  }
}

}  // namespace

std::vector<Sentence> sentence_windows(const Document& document, int words) {
  if (words == 0 || document.sentences.size() < 2) return document.sentences;
  std::vector<Sentence> windows;
  for (std::ptrdiff_t room = 0; const Sentence& sentence : document.sentences) {
    const auto size = std::ssize(split_words(slice(document.text, sentence.span)));
    if (windows.empty() || size > room || sentence.span.start - windows.back().span.end > widest_window_gap) {
      windows.push_back(sentence);
      room = words;
    }
    windows.back().span.end = sentence.span.end;
    room -= size;
  }
  return windows;
}

Documents split_windows(Documents documents, int words) {
  const SentenceLists lists = fuse_windows(documents, words);
  Documents windows = split_sentences(documents);
  unfuse(windows, documents, lists);
  return windows;
}

void annotate_windows(Documents& documents, int words, const std::function<void(Documents&)>& annotate) {
  SentenceLists lists = fuse_windows(documents, words);
  annotate_sentences(documents, [&](Documents& windows) {
    unfuse(windows, documents, lists);
    annotate(windows);
  });
  for (std::size_t i = 0; i < documents.size(); ++i) documents[i].sentences = std::move(lists[i]);
}

int count_beyond_window(const Documents& documents, int words) {
  int count = 0;
  for (const Document& document : documents) {
    if (document.relations.empty()) continue;
    Document fused = document;
    fused.sentences = sentence_windows(document, words);
    count += std::ranges::count_if(fused.relations,
                                   [&](const Relation& r) { return !is_within_sentence(r, fused); });
  }
  return count;
}

}  // namespace kdlab

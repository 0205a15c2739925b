#include "datasets/align.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <numeric>

#include "datasets/evaluation_set.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

using Indices = std::vector<int>;  // of documents

/// The visible characters of some documents, one document after another.
struct VisibleText {
  VisibleText(const Documents& all, Indices chosen) : documents(std::move(chosen)) {
    for (const int index : documents) {
      starts.push_back(text.size());
      for (int offset = 0; const char32_t c : all[index].text) {
        if (!is_space(c)) {
          text += c;
          offsets.push_back(offset);
        }
        ++offset;
      }
    }
    starts.push_back(text.size());
  }

  /// The index of the document that a visible character is in.
  int document_at(std::size_t position) const {
    return documents[std::ranges::upper_bound(starts, position) - starts.begin() - 1];
  }

  Indices documents;
  std::u32string text;
  std::vector<int> offsets;         // of each character, in its document
  std::vector<std::size_t> starts;  // of each document in `text`, and the end of the last
};

/// "file:line has "the text there"", for a message.
std::string describe_position(const Documents& all, const VisibleText& visible, std::size_t position) {
  const Document& document = all[visible.document_at(position)];
  int start = visible.offsets[position];
  while (start > 0 && visible.offsets[position] - start < 20 && !is_space(document.text[start - 1])) --start;
  return std::format("{}:{} has {}", document.file.empty() ? document.name : document.file,
                     line_at(document, start),
                     excerpt(encode_utf8(slice(document.text, {start, start + 40}))));
}

class Aligner {
 public:
  Aligner(const Documents& predicted, const Documents& gold) : predicted_(predicted), gold_(gold) {
    for (const Document& document : gold) answers_.push_back(as_given(document, Task::end_to_end));
  }

  Documents run() {
    Indices from = in_gold_order(), to(gold_.size());
    std::iota(to.begin(), to.end(), 0);
    if (VisibleText(predicted_, from).text != VisibleText(gold_, to).text) take_equal_documents(from, to);
    transfer({predicted_, from}, {gold_, to});
    return std::move(answers_);
  }

 private:
  /// The predicted documents: by the gold's order of names if each has a namesake there, else as they came.
  Indices in_gold_order() const {
    Indices order(predicted_.size());
    std::iota(order.begin(), order.end(), 0);
    std::map<std::string, int> ranks;
    const auto name = [](const Document& d) { return std::filesystem::path(d.name).filename().string(); };
    for (const Document& document : gold_) ranks.emplace(name(document), ranks.size());
    if (ranks.size() == gold_.size() &&
        std::ranges::all_of(predicted_, [&](const Document& d) { return ranks.contains(name(d)); })) {
      std::ranges::stable_sort(order, {}, [&](int index) { return ranks.at(name(predicted_[index])); });
    }
    return order;
  }

  /// Transfers the documents that have an equal on the other side, and leaves the rest in the lists.
  void take_equal_documents(Indices& from, Indices& to) {
    std::multimap<std::u32string, int> unpaired;
    for (const int index : to) unpaired.emplace(VisibleText(gold_, {index}).text, index);
    std::erase_if(from, [&](int index) {
      const VisibleText visible(predicted_, {index});
      const auto equal = unpaired.lower_bound(visible.text);
      if (equal == unpaired.end() || equal->first != visible.text) return false;
      transfer(visible, {gold_, {equal->second}});
      unpaired.erase(equal);
      return true;
    });
    to.clear();
    for (const auto& [text, index] : unpaired) to.push_back(index);
    std::ranges::sort(to);
  }

  void require_same_text(const VisibleText& from, const VisibleText& to) const {
    if (from.text == to.text) return;
    const std::size_t position = std::ranges::mismatch(from.text, to.text).in1 - from.text.begin();
    const std::string in_gold = position < to.text.size() ? describe_position(gold_, to, position) : "";
    if (position == from.text.size()) throw InputError(in_gold + ", which the predictions lack");
    throw InputError(describe_position(predicted_, from, position) +
                     (in_gold.empty() ? ", which the gold lacks" : ", where the gold's " + in_gold));
  }

  void transfer(const VisibleText& from, const VisibleText& to) {
    require_same_text(from, to);
    for (std::size_t i = 0; i < from.documents.size(); ++i) {
      const Document& document = predicted_[from.documents[i]];
      const auto first = from.offsets.begin() + from.starts[i],
                 last = from.offsets.begin() + from.starts[i + 1];
      std::vector<std::pair<int, int>> moved;  // each entity's gold document, and its index there
      for (Entity entity : document.entities) {
        std::vector<std::size_t> positions;  // of its visible characters
        for (const Span span : solid_spans(entity.spans, document.text)) {
          const std::size_t start = std::lower_bound(first, last, span.start) - from.offsets.begin();
          for (int k = 0; k < span.end - span.start; ++k) positions.push_back(start + k);
        }
        const int home = to.document_at(positions.at(0));
        entity.spans = spans_at(positions, to, home);
        moved.emplace_back(home, answers_[home].entities.size());
        answers_[home].entities.push_back(std::move(entity));
      }
      for (const Relation& r : document.relations) {
        const auto [home, head] = moved[r.head];
        const int tail = moved[r.tail].first == home ? moved[r.tail].second : Relation::elsewhere;
        answers_[home].relations.push_back({r.label, head, tail, r.confidence});
      }
    }
  }

  /// Solid spans in the gold document `home`. What lies in a later document becomes a span past its end.
  std::vector<Span> spans_at(const std::vector<std::size_t>& positions, const VisibleText& to,
                             int home) const {
    std::vector<Span> spans;
    for (const std::size_t position : positions) {
      const int offset = to.document_at(position) == home ? to.offsets[position]
                                                          : static_cast<int>(gold_[home].text.size()) + 1;
      if (spans.empty() || spans.back().end < offset) spans.push_back({offset, offset});
      spans.back().end = offset + 1;
    }
    return spans;
  }

  const Documents& predicted_;
  const Documents& gold_;
  Documents answers_;
};

}  // namespace

Documents align_with_gold(const Documents& predicted, const Documents& gold) {
  return Aligner(predicted, gold).run();
}

}  // namespace kdlab

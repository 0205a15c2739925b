#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <random>
#include <set>

#include "framework/download/sources.h"
#include "framework/models/heads/pair_groups.h"
#include "framework/models/heads/range_max.h"
#include "framework/models/heads/repeats.h"
#include "framework/models/heads/span_index.h"
#include "framework/models/neural_model.h"
#include "tests/framework/tokenize/small_tokenizers.h"

namespace kdlab::test {
namespace {

using enum Example::Boundary;

TEST_CASE("range_max is the maximum of each range, in value and in gradient") {
  const Compute compute;
  const Architecture architecture = read_architecture(fetch_encoder({.model = "tiny-random"}).folder);
  const Encoder encoder(architecture, random_weights(architecture), compute);
  const std::vector<const Example*> none;
  const Tensor rows = at::randn({21, 3}).requires_grad_();
  std::vector<int> first, last;
  std::vector<Tensor> expected;
  for (int from = 0; from < 21; ++from) {
    for (int to = from - 1; to < 21; ++to) {
      first.push_back(from);
      last.push_back(to);
      expected.push_back(to < from ? at::zeros({3}) : rows.slice(0, from, to + 1).amax(0));
    }
  }
  const Tensor found = range_max({none, {}, {}, encoder, compute}, rows, first, last);
  CHECK(found.equal(at::stack(expected)));
  const Tensor weights = at::randn_like(found);
  ((found - at::stack(expected)) * weights).sum().backward();
  CHECK(rows.grad().abs().max().item<float>() < 1e-4);
}

TEST_CASE("candidates are whole tokens of one sentence, up to a width") {
  const Example first{.boundaries = {word, token, sentence, sentence}},
      second{.boundaries = {token, token, token, token}};
  const SpanIndex index({&first, &second}, 3);
  CHECK(index.first == std::vector{0, 0, 2, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7});
  CHECK(index.last == std::vector{1, 2, 2, 3, 4, 5, 6, 5, 6, 7, 6, 7, 7});
  CHECK(index.find(5, 7) == 9);
  CHECK_FALSE(index.find(1, 1));
  CHECK_FALSE(index.find(-1, 1));
}

TEST_CASE("a full stop within a sentence's last token has the state of the word before it") {
  const Network network({.labeller = "joint", .entity_types = {"LOC"}, .schema = {.widest = 8}},
                        fetch_encoder({.model = "tiny-random"}), {});
  const auto distinct_states = [&](std::vector<Span> tokens) {
    const Document text{.text = U"Mr. Roe left Chad.", .sentences = {{{0, 18}}}, .tokens = std::move(tokens)};
    const std::vector<int> positions = training_examples(network, {text}).examples.at(0).positions;
    REQUIRE(positions.size() == 6);
    return std::set(positions.begin(), positions.end()).size();
  };
  CHECK(distinct_states({{0, 3}, {4, 7}, {8, 12}, {13, 18}}) == 5);
  CHECK(distinct_states({{0, 3}, {4, 7}, {8, 12}, {13, 17}, {17, 18}}) == 6);
  CHECK(distinct_states({}) == 6);
}

TEST_CASE("the joint model keeps the text's spacing, and the other heads put a space before each word") {
  const TokenizerCopy folder("roberta-saved");
  EncoderFiles encoder = fetch_encoder({.model = "tiny-random"});
  folder.write("config.json", read_file(encoder.folder / "config.json"));
  encoder.folder = folder.path();
  const auto pieces = [&](const char* labeller, const char32_t* text) {
    const Network network({.labeller = labeller, .entity_types = {"LOC"}, .schema = {.widest = 8}}, encoder,
                          {});
    return network.tokenize({.text = text}).pieces;
  };
  const auto tokenizer = folder.load();
  CHECK(pieces("joint", U"asma, tos") ==
        std::vector{tokenizer->pieces("asma"), tokenizer->attached_pieces(","), tokenizer->pieces("tos")});
  CHECK(pieces("joint", U"asma, tos") != pieces("joint", U"asma , tos"));
  CHECK(pieces("iob", U"asma, tos") == pieces("joint", U"asma , tos"));
}

TEST_CASE("each pair is scored once: all of a few spans, and the near ones of very many") {
  for (const int count : {0, 1, 2, 128, 129, 500}) {
    const Example example{.boundaries = std::vector(count, token)};
    std::vector<Example::Span> spans(count);
    for (int i = 0; i < count; ++i) spans[i].positions = {i};
    const PairGroups groups({&example}, {spans}, true);
    std::set<std::pair<int, int>> pairs;
    for (const auto [e, head, tail] : groups.pairs()) pairs.emplace(head, tail);
    CHECK(pairs.size() == groups.pairs().size());
    CHECK(std::ssize(pairs) <= count * 2 * PairGroups::largest);
    const int reach = count <= PairGroups::largest ? count : PairGroups::largest / 2;
    int missing = 0;
    for (int head = 0; head < count; ++head) {
      for (int tail = 0; tail < count; ++tail)
        missing += head != tail && std::abs(head - tail) <= reach && !pairs.contains({head, tail}) ? 1 : 0;
    }
    CHECK(missing == 0);
  }
  const Example two{.boundaries = {token, sentence, token, sentence}};
  const std::vector<Example::Span> spans{{{0}}, {{1}}, {{2}}, {{3}}};
  CHECK(PairGroups({&two}, {spans}, false).pairs().size() == 4);
  CHECK(PairGroups({&two}, {spans}, true).pairs().size() == 12);
}

TEST_CASE("the forms of a word have one stem, and punctuation has none") {
  const Network network({.labeller = "joint", .entity_types = {"PER"}, .schema = {.widest = 8}},
                        fetch_encoder({.model = "tiny-random"}), {});
  const Document text{.text = U"Столица, СТОЛИЦЕ Стол", .sentences = {{{0, 21}}}};
  const std::vector<Stem> stems = training_examples(network, {text}).examples.at(0).stems;
  REQUIRE(stems.size() == 4);
  CHECK(stems[0] == stems[2]);
  CHECK(stems[0] != stems[3]);
  CHECK(stems[1] == no_stem);
}

TEST_CASE("repeats agree with a search of all the spans, for each pair") {
  using enum Repeats::Likeness;
  using enum Repeats::Standing;
  std::mt19937 random(1);
  std::set<int> likenesses, standings;
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Stem> stems(30);
    for (Stem& stem : stems) stem = random() % 7;
    Example example;
    for (int first = 0; first < 27; ++first) {
      for (std::vector<int> words; words.size() < 3;) {
        words.push_back(first + std::ssize(words));
        if (random() % 5 == 0) example.spans.push_back({words, static_cast<int>(random() % 2)});
      }
    }
    const auto likeness = [&](const Example::Span& head, const Example::Span& tail) {
      unsigned a = 0, b = 0;  // a bit for each stem
      for (const int word : head.positions) a |= stems[word] == no_stem ? 0 : 1U << stems[word];
      for (const int word : tail.positions) b |= stems[word] == no_stem ? 0 : 1U << stems[word];
      if ((a & b) == 0) return apart;
      return a == b ? equal : (a | b) == b ? within : (a | b) == a ? around : overlapping;
    };
    const auto repeated = [&](const Example::Span& end) {
      return std::ranges::any_of(example.spans, [&](const Example::Span& span) {
        return &span < &end && likeness(span, end) == equal;
      });
    };
    const auto rivalled = [&](const Example::Span& end, const Example::Span& other) {
      return std::ranges::any_of(example.spans, [&](const Example::Span& span) {
        return span.type == end.type && likeness(span, end) != apart &&
               span.positions.front() > std::min(end.positions.back(), other.positions.back()) &&
               span.positions.back() < std::max(end.positions.front(), other.positions.front());
      });
    };
    std::vector<int> expected_likeness, expected_standing;
    for (const Example::Span& head : example.spans) {
      for (const Example::Span& tail : example.spans) {
        if (&head == &tail) continue;
        expected_likeness.push_back(likeness(head, tail));
        expected_standing.push_back(
            (repeated(head) ? head_repeated : 0) + (repeated(tail) ? tail_repeated : 0) +
            (rivalled(head, tail) ? head_rivalled : 0) + (rivalled(tail, head) ? tail_rivalled : 0));
      }
    }
    const Repeats repeats({&example}, stems);
    CHECK(repeats.likeness == expected_likeness);
    CHECK(repeats.standing == expected_standing);
    likenesses.insert(repeats.likeness.begin(), repeats.likeness.end());
    standings.insert(repeats.standing.begin(), repeats.standing.end());
  }
  CHECK(likenesses.size() == Repeats::likeness_count);
  CHECK(standings.size() == Repeats::standing_count);
}

TEST_CASE("a limited pass is the whole pass over the spans around its head") {
  const Compute compute;
  const Architecture architecture = read_architecture(fetch_encoder({.model = "tiny-random"}).folder);
  Encoder encoder(architecture, random_weights(architecture), compute);
  encoder.prepare_training(0);
  const auto run = [&](int most_spans, const Tensor& spans, const std::vector<const Example*>& examples) {
    at::manual_seed(1);
    HeadPasses passes(architecture.width, /*span_types=*/2, /*layers=*/1, most_spans);
    for (Parameter* parameter : passes.parameters()) parameter->working = parameter->value;
    const Tensor cls = at::zeros({std::ssize(examples), architecture.width});
    return passes.run({examples, {}, cls, encoder, compute}, PairIndex(examples), spans);
  };
  const auto same = [](const Tensor& a, const Tensor& b) { return a.allclose(b, 1e-4, 1e-4); };

  constexpr int before = 2, count = 7, most = 3;
  const Example first{.spans = {{{0}}, {{1}}}};
  Example second;
  for (int i = 0; i < count; ++i) second.spans.push_back({{i * i}, i % 2});
  const Tensor spans = at::randn({before + count, architecture.width});
  const auto limited = run(most, spans, {&first, &second});
  REQUIRE(limited.tail_rows.size() == 2 + count * (count - 1));
  CHECK(limited.tails.size(0) == 2 + count * (most - 1) + before + count);

  auto row = limited.tail_rows.begin() + 2;
  for (int head = 0; const int start : {0, 0, 1, 2, 3, 4, 4}) {
    const Example near{.spans = {second.spans.begin() + start, second.spans.begin() + start + most}};
    const auto whole = run(count, spans.narrow(0, before + start, most), {&near});
    CHECK(same(limited.heads[before + head], whole.heads[head - start]));
    for (int tail = 0, pair = (head - start) * (most - 1); tail < count; ++tail) {
      if (tail == head) continue;
      const bool is_near = tail >= start && tail < start + most;
      CHECK(same(limited.tails[*row++], is_near ? whole.tails[pair++] : limited.heads[before + tail]));
    }
    ++head;
  }
}

}  // namespace
}  // namespace kdlab::test

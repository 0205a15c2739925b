#pragma once

// Published results on the standard benchmarks. docs/joint.md names their sources.

#include <array>
#include <string_view>

namespace kdlab {

struct Benchmark {
  std::string_view gold_hash;  // of the metric `entities` on its testing split
  std::string_view published;
};

inline constexpr auto benchmarks = std::to_array<Benchmark>({
    {"be4327d5b6602ceec34623a9cd31bac7ca4865570b653e0192af9f80ad6fdb89",
     "Published F1 on CoNLL04, entities / relations: SpERT 0.889 / 0.715 (bert-base-cased, also trained on "
     "develop); eznlp's SpERT 0.902 / 0.726 (roberta-base)."},
    {"ba2aac63bf097d3a57825b181c2ccab2d2ce2e0a355c2d1e12c85c671ee73c23",
     "Published F1 on SciERC, entities / relations by boundaries / relations: eznlp's SpERT 0.667 / 0.461 / "
     "0.339 (bert-base) and 0.693 / 0.489 / 0.367 (roberta-base); SURE 0.734 / 0.569 / 0.443 (SciBERT; it "
     "counts a symmetric relation twice, which raises its figures)."},
    {"5c93051630aec9100bd75654530671d252a6f49bb39f6e3dfb4583951586413a",
     "Published F1 on NEREL's entities, probably of its version 1.0: SpERT 0.825 and MRC 0.850 (RuBERT)."},
});

}  // namespace kdlab

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "datasets/io/files.h"
#include "framework/config/encoder_options.h"
#include "tests/framework/encoder/small_encoders.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// A small encoder's config with changes, in which null takes a key out.
nlohmann::json changed_config(const std::string& family, const std::string& changes) {
  auto config = nlohmann::json::parse(read_file(reference_path("small-" + family) / "config.json"));
  config.merge_patch(nlohmann::json::parse(changes));
  return config;
}

Architecture architecture_of(const nlohmann::json& config) {
  const TempDir folder;
  folder.write("config.json", config.dump());
  return read_architecture(folder.path());
}

TEST_CASE("another architecture, an option that kdlab lacks and an impossible size are refused by name") {
  const auto [family, changes, message] = GENERATE(table<std::string, std::string, std::string>({
      {"bert", R"({"model_type": "mpnet"})", "'mpnet' is not supported"},
      {"bert", R"({"model_type": null})", "model_type is missing"},
      {"bert", R"({"hidden_act": "relu"})", R"(hidden_act is "relu")"},
      {"bert", R"({"num_attention_heads": 3})", "num_attention_heads must divide"},
      {"bert", R"({"hidden_size": "16"})", R"(hidden_size is "16")"},
      {"bert", R"({"vocab_size": 1e12})", "vocab_size is"},
      {"roberta", R"({"position_embedding_type": "alibi"})", R"(position_embedding_type is "alibi")"},
      {"roberta", R"({"max_position_embeddings": 17})", "max_position_embeddings is 17"},
      {"distilbert", R"({"activation": "relu"})", R"(activation is "relu")"},
      {"distilbert", R"({"n_layers": null})", "n_layers is missing"},
      {"modernbert", R"({"mlp_bias": true})", "mlp_bias is true"},
      {"modernbert", R"({"rope_parameters": {"full_attention": {"rope_type": "yarn"}}})",
       R"(rope_type is "yarn")"},
      {"modernbert", R"({"rope_scaling": {"factor": 2}})", "rope_scaling is"},
      {"modernbert", R"({"layer_types": ["chunked_attention"]})", "'chunked_attention'"},
      {"modernbert", R"({"layer_types": ["full_attention"]})", "layer_types/1 is missing"},
      {"deberta-v2", R"({"conv_kernel_size": 3})", "conv_kernel_size is 3"},
      {"deberta-v2", R"({"share_att_key": null})", "share_att_key is false"},
      {"deberta-v2", R"({"pos_att_type": ["c2p"]})", "pos_att_type is"},
      {"deberta-v2", R"({"position_buckets": -1})", "position_buckets is -1"},
  }));
  const nlohmann::json config = changed_config(family, changes);
  CHECK_THAT(refusal([&] { architecture_of(config); }),
             ContainsSubstring("config.json: ") && ContainsSubstring(message));
}

TEST_CASE("training does not start from a decoder, but a model that it once made of one opens") {
  const nlohmann::json config = changed_config("bert", R"({"is_decoder": true})");
  CHECK_THAT(refusal([&] { pretrained_family(config); }), ContainsSubstring("is_decoder is true"));
  CHECK(architecture_of(config).layers == 2);
}

TEST_CASE("configs from before Transformers 5 are read") {
  // mmBERT has the same theta in both kinds of layer.
  const Architecture modern = architecture_of(changed_config("modernbert", R"({
    "layer_types": null, "rope_parameters": null, "position_embedding_type": "sans_pos",
    "global_attn_every_n_layers": 2, "global_rope_theta": 160000, "local_rope_theta": 160000})"));
  REQUIRE(modern.rotary_layers.size() == 4);
  for (int i = 0; i < 4; ++i) {
    CHECK(modern.rotary_layers[i].base == 160'000);
    CHECK(modern.rotary_layers[i].window == (i % 2 == 0 ? 0 : 4));
  }
  CHECK(architecture_of(changed_config("deberta-v2", R"({"pos_att_type": "c2p|p2c"})")).farthest_distance ==
        511);
}

}  // namespace
}  // namespace kdlab::test

#include "framework/config/encoder_family.h"

namespace kdlab {
namespace {

EncoderFamily bert_family(const std::string& model_type, const std::string& tagger_class,
                          const std::string& prefix, PositionKind position_kind) {
  return {.model_type = model_type,
          .tagger_class = tagger_class,
          .prefix = prefix,
          .position_kind = position_kind,
          .names = {.words = "embeddings.word_embeddings",
                    .positions = "embeddings.position_embeddings",
                    .token_types = "embeddings.token_type_embeddings",
                    .embedding_norm = "embeddings.LayerNorm",
                    .layer = "encoder.layer.",
                    .qkv = "attention.self.qkv",
                    .query = "attention.self.query",
                    .key = "attention.self.key",
                    .value = "attention.self.value",
                    .attention_output = "attention.output.dense",
                    .attention_norm = "attention.output.LayerNorm",
                    .up = "intermediate.dense",
                    .down = "output.dense",
                    .feed_forward_norm = "output.LayerNorm"},
          .defaults = {{"layer_norm_eps", "1e-12"}, {"type_vocab_size", "2"}, {"pad_token_id", "1"}},
          .required = {{"hidden_act", R"("gelu")"}, {"position_embedding_type", R"("absolute")"}}};
}

EncoderFamily electra_family() {
  EncoderFamily family =
      bert_family("electra", "ElectraForTokenClassification", "electra.", PositionKind::absolute);
  family.names.embedding_projection = "embeddings_project";
  family.defaults["embedding_size"] = "128";
  return family;
}

EncoderFamily distilbert_family() {
  return {.model_type = "distilbert",
          .tagger_class = "DistilBertForTokenClassification",
          .prefix = "distilbert.",
          .names = {.words = "embeddings.word_embeddings",
                    .positions = "embeddings.position_embeddings",
                    .embedding_norm = "embeddings.LayerNorm",
                    .layer = "transformer.layer.",
                    .qkv = "attention.qkv",
                    .query = "attention.q_lin",
                    .key = "attention.k_lin",
                    .value = "attention.v_lin",
                    .attention_output = "attention.out_lin",
                    .attention_norm = "sa_layer_norm",
                    .up = "ffn.lin1",
                    .down = "ffn.lin2",
                    .feed_forward_norm = "output_layer_norm"},
          .spellings = {{"hidden_size", "dim"},
                        {"num_hidden_layers", "n_layers"},
                        {"num_attention_heads", "n_heads"},
                        {"intermediate_size", "hidden_dim"}},
          .defaults = {{"layer_norm_eps", "1e-12"}},
          .required = {{"activation", R"("gelu")"}}};
}

EncoderFamily modernbert_family() {
  return {.model_type = "modernbert",
          .tagger_class = "ModernBertForTokenClassification",
          .prefix = "model.",
          .position_kind = PositionKind::rotary,
          .pre_norm = true,
          .gated = true,
          .biases = false,
          .state_scale = 8,
          .names = {.words = "embeddings.tok_embeddings",
                    .embedding_norm = "embeddings.norm",
                    .layer = "layers.",
                    .qkv = "attn.Wqkv",
                    .attention_output = "attn.Wo",
                    .attention_norm = "attn_norm",
                    .up = "mlp.Wi",
                    .down = "mlp.Wo",
                    .feed_forward_norm = "mlp_norm",
                    .final_norm = "final_norm",
                    .transform = "head.dense",
                    .transform_norm = "head.norm"},
          .spellings = {{"layer_norm_eps", "norm_eps"}},
          .defaults = {{"norm_eps", "1e-5"},
                       {"local_attention", "128"},
                       {"global_attn_every_n_layers", "3"},
                       {"global_rope_theta", "160000"},
                       {"local_rope_theta", "10000"}},
          .required = {{"hidden_activation", R"("gelu")"},
                       {"classifier_activation", R"("gelu")"},
                       {"norm_bias", "false"},
                       {"attention_bias", "false"},
                       {"mlp_bias", "false"},
                       {"classifier_bias", "false"},
                       {"rope_scaling", "null"},
                       {"rope_parameters/full_attention/rope_type", R"("default")"},
                       {"rope_parameters/sliding_attention/rope_type", R"("default")"}}};
}

/// DeBERTa-v3 is Transformers' deberta-v2 with the required options.
EncoderFamily deberta_family() {
  EncoderFamily family =
      bert_family("deberta-v2", "DebertaV2ForTokenClassification", "deberta.", PositionKind::relative);
  family.names.positions = "encoder.rel_embeddings";
  family.names.positions_norm = "encoder.LayerNorm";
  family.names.token_types.clear();
  for (std::string* name : {&family.names.query, &family.names.key, &family.names.value}) *name += "_proj";
  family.defaults = {{"layer_norm_eps", "1e-7"},        {"max_relative_positions", "-1"},
                     {"relative_attention", "false"},   {"share_att_key", "false"},
                     {"position_biased_input", "true"}, {"norm_rel_ebd", R"("none")"},
                     {"pos_att_type", "null"}};
  family.required = {{"hidden_act", R"("gelu")"},        {"relative_attention", "true"},
                     {"share_att_key", "true"},          {"pos_att_type", R"("p2c|c2p")"},
                     {"position_biased_input", "false"}, {"norm_rel_ebd", R"("layer_norm")"},
                     {"type_vocab_size", "0"},           {"conv_kernel_size", "0"}};
  return family;
}

}  // namespace

std::string EncoderFamily::stored_name(const std::string& name) const {
  const bool in_head =
      name.starts_with(names.transform + '.') || name.starts_with(names.transform_norm + '.');
  return in_head ? name : prefix + name;
}

const std::vector<EncoderFamily>& encoder_families() {
  using enum PositionKind;
  static const std::vector<EncoderFamily> families{
      bert_family("bert", "BertForTokenClassification", "bert.", absolute),
      bert_family("xlm-roberta", "XLMRobertaForTokenClassification", "roberta.", after_padding),
      bert_family("roberta", "RobertaForTokenClassification", "roberta.", after_padding),
      bert_family("camembert", "CamembertForTokenClassification", "roberta.", after_padding),
      distilbert_family(),
      electra_family(),
      modernbert_family(),
      deberta_family()};
  return families;
}

}  // namespace kdlab

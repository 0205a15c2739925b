// The one location where a key is declared. To add one, give its struct a member and this table a row.

#include "framework/config/keys.h"

#include "datasets/formats/formats.h"
#include "framework/config/models.h"

namespace kdlab {
namespace {

Rule above(double low) { return {.low = low, .low_included = false}; }

constexpr InId always = InId::always, never = InId::never;

const Rule anything;
const Rule share{.low = 0, .high = 1};
const Rule share_below_one{.low = 0, .high = 1, .high_included = false};
const Rule share_above_zero{.low = 0, .high = 1, .low_included = false};
const Rule proper_share{.low = 0, .high = 1, .low_included = false, .high_included = false};
const Rule optional{.may_be_empty = true};

Rule any_format() {
  Rule rule = optional;
  for (const Format& format : formats()) rule.choices.emplace_back(format.name);
  return rule;
}

Keys data_keys(DataConfig& c) {
  return {
      {"corpus", &c.corpus, optional, R"("ehealthkd-2021", "sample", or a folder or file)", never},
      {"sentences", &c.sentences, one_of({"lines", "running"}),
       "Whether each line is a sentence, or the files hold running text", always},
      {"language",
       &c.language,
       {.may_be_empty = true},
       R"(The texts' language, such as "es", whose rules end sentences; empty if unknown)"},
      {"symmetric", &c.symmetric, anything, "The relation labels that have no direction"},
      {"develop_share", &c.develop_share, proper_share,
       "The share of the documents held out as develop, where the corpus has no such split", always},
      {"testing_share", &c.testing_share, proper_share, "The same for testing", always},
      {"split_seed", &c.split_seed, at_least(0), "The seed of that draw, and of the folds", always},
      {"folds", &c.folds, at_least(0), "3 or more for cross-validation, which replaces the two shares",
       always},
      {"fold", &c.fold, at_least(1), "The fold that is testing; the next one is develop", always},
      {"training", &c.training, optional, "The training split's file or folder; empty to go by names", never},
      {"develop", &c.develop, optional, "The same for develop", never},
      {"testing", &c.testing, optional, "The same for testing", never},
      {"only_annotated", &c.only_annotated, anything,
       "Score only the develop and testing sentences that have entities"},
      {"format", &c.reading.format, any_format(), "The files' format; empty to tell it from each file"},
      {"skip_invalid", &c.reading.skip_invalid, anything, "Skip and count invalid lines and records"},
      {"tag_names", &c.reading.tag_names, anything, "What the tags 0, 1, 2... stand for"},
      {"columns", &c.reading.columns, anything,
       R"(What each column holds: "token", "tag" or "-"; empty to tell it from each file)"},
  };
}

Keys encoder_keys(EncoderConfig& c) {
  return {
      {"model", &c.model, anything, R"(A name on the Hugging Face hub, a folder, or "tiny-random")", never},
      {"revision", &c.revision, anything, "The hub's branch, tag or commit", never},
  };
}

Keys entity_keys(EntityConfig& c) {
  return {
      {"labeller", &c.labeller, one_of(labeller_names("entities")), "How entities are found", always},
      {"min_confidence", &c.min_confidence, share, "Less confident entities are dropped; retrains nothing",
       always},
  };
}

Keys relation_keys(RelationConfig& c) {
  return {
      {"labeller", &c.labeller, one_of(labeller_names("relations")), "How relations are found", always},
      {"keep_unrelated", &c.keep_unrelated, share_above_zero,
       "For pair-markers, the share of the unrelated pairs, drawn afresh for each epoch", always},
      {"per_head_layers", &c.per_head_layers, at_least(0),
       "For pair-scorer, how many of the encoder's top layers run once per head entity", always},
      {"start_from_entities", &c.start_from_entities, anything, "Start from the entity labeller's encoder",
       always},
      {"none_bias_given", &c.none_bias_given, anything,
       "Added to the log-probability of no relation between given entities; retrains nothing", always},
      {"none_bias_predicted", &c.none_bias_predicted, anything, "The same between predicted entities",
       always},
  };
}

Keys joint_keys(JointConfig& c) {
  return {
      {"window",
       &c.window,
       {.low = 0, .high = 8192},
       "The most words, in whole sentences, that it reads at once; 0 for one sentence",
       always},
      {"per_head_layers", &c.per_head_layers, at_least(0),
       "How many of the encoder's top layers run again for each head entity", always},
      {"boundary_smoothing", &c.boundary_smoothing, share_below_one,
       "The share of an entity's target that goes to the spans one word wider or narrower", always},
      {"relation_weight", &c.relation_weight, above(0), "Multiplies the relations' part of the loss", always},
      {"entity_threshold", &c.entity_threshold, share,
       "The least confidence of an entity; 0 to fit it on develop; retrains nothing", always},
      {"relation_threshold", &c.relation_threshold, share, "The same for a relation between found entities",
       always},
      {"given_threshold", &c.given_threshold, share, "The same for a relation between given entities",
       always},
  };
}

Keys compute_keys(ComputeConfig& c) {
  return {
      {"device", &c.device, one_of({"auto", "cpu", "cuda"}),
       "Where to compute; auto takes a GPU if it sees one", always},
      {"precision", &c.precision, one_of({"auto", "bf16", "int16", "fp32"}),
       "The precision of training; auto is the fastest on the device", always},
      {"prediction", &c.prediction, one_of({"auto", "bf16", "int16", "fp32", "int8"}),
       "The precision of prediction; auto is that of training", always},
      {"threads", &c.threads, {.low = 0, .high = 4096}, "0 for every core that the process may use", never},
      {"checkpoint_seconds", &c.checkpoint_seconds, at_least(0),
       "The longest that training goes without saving a checkpoint to resume from", never},
  };
}

}  // namespace

Keys keys_of(TrainingConfig& c) {
  return {
      {"steps", &c.steps, at_least(0), "The length of training in batches; setting it clears epochs", always},
      {"epochs", &c.epochs, at_least(0), "The same in passes over the examples; setting it clears steps",
       always},
      {"evaluations", &c.evaluations, at_least(1),
       "How often develop is scored, at even intervals that end on the last step", always},
      {"select", &c.select, one_of({"best", "last"}), "The checkpoint kept: the best on develop, or the last",
       always},
      {"patience", &c.patience, at_least(0),
       "Training stops after so many evaluations without a better score; 0 for never"},
      {"batch_size", &c.batch_size, at_least(1), "Examples per step; for the joint model, sentences", always},
      {"learning_rate", &c.learning_rate, above(0), "AdamW's highest rate", always},
      {"head_rate_factor", &c.head_rate_factor, above(0), "Multiplies the rate of the head's parameters",
       always},
      {"layer_decay", &c.layer_decay, share_above_zero,
       "Multiplies the rate again for each layer below the top one"},
      {"warmup", &c.warmup, share, "The share of the steps over which the rate rises; it then falls linearly",
       always},
      {"beta1", &c.beta1, share_below_one, "AdamW's decay of the mean gradient", always},
      {"beta2", &c.beta2, share_below_one, "AdamW's decay of the mean squared gradient", always},
      {"epsilon", &c.epsilon, above(0), "AdamW's guard against dividing by zero", always},
      {"weight_decay", &c.weight_decay, at_least(0),
       "AdamW's decoupled decay of the matrices, and of the embedding rows that occur in training", always},
      {"clip_norm", &c.clip_norm, at_least(0), "The gradient's greatest norm; 0 for no clipping", always},
      {"dropout", &c.dropout, share_below_one, "The share of the activations dropped in training", always},
      {"masking", &c.masking, share_below_one,
       "The share of the pieces that training replaces by the mask piece", always},
      {"label_smoothing", &c.label_smoothing, share_below_one,
       "The share of each target that is spread over all labels", always},
      {"freeze_embeddings", &c.freeze_embeddings, anything, "Leave the word embeddings as they are", always},
      {"frozen_layers", &c.frozen_layers, at_least(0),
       "The lowest so many layers keep their weights, and then so do the embeddings", always},
      {"drop_repeats", &c.drop_repeats, anything, "Train once on a sentence that occurs several times",
       always},
      {"reordered_copies",
       &c.reordered_copies,
       {.low = 0, .high = 100},
       "Adds so many copies of each Spanish sentence to an epoch, with noun phrases in English order",
       always},
      {"words", &c.words, one_of({"punctuation", "whitespace", "compounds"}),
       "Where words end: at punctuation, at white space alone, or not inside hyphenated words and numbers",
       always},
  };
}

Keys every_key(Config& c) {
  Keys all = {
      {"name", &c.name, anything, "What reports call the run; by default the file's name without .toml",
       always},
      {"seed", &c.seed, at_least(0), "The seed of the new weights, the order of examples and dropout", never},
      {"train_on_develop", &c.train_on_develop, anything,
       R"(Add develop to the training data; needs select = "last")", always},
      {"develop_epochs",
       &c.develop_epochs,
       {.low = 0, .high = 1000},
       "With train_on_develop, keeps develop for a last stage of so many epochs; 0 to mix it in from the "
       "start"},
      {"pooled_threshold", &c.pooled_threshold, share,
       "Scenario 1 and its submission leave out less confident relations; retrains nothing"},
  };
  const auto add = [&](const std::string& table, Keys keys) {
    for (Key& key : keys) {
      key.name = table + '.' + key.name;
      all.push_back(std::move(key));
    }
  };
  add("data", data_keys(c.data));
  add("encoder", encoder_keys(c.encoder));
  add("entities", entity_keys(c.entities));
  add("entities", keys_of(c.entities.training));
  add("relations", relation_keys(c.relations));
  add("relations", keys_of(c.relations.training));
  add("joint", joint_keys(c.joint));
  add("joint", keys_of(c.joint.training));
  add("compute", compute_keys(c.compute));
  return all;
}

bool is_joint_key(std::string_view name) { return name == "joint" || name.starts_with("joint."); }

bool is_labeller_key(std::string_view name) {
  return name.starts_with("entities.") || name.starts_with("relations.");
}

Keys keys_of(Config& c) {
  Keys keys = every_key(c);
  std::erase_if(
      keys, [&](const Key& key) { return c.is_joint ? is_labeller_key(key.name) : is_joint_key(key.name); });
  return keys;
}

}  // namespace kdlab

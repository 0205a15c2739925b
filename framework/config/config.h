#pragma once

#include <cstdint>
#include <string>

#include "datasets/data_config.h"
#include "datasets/words.h"

namespace kdlab {

struct EncoderConfig {
  std::string model = "FacebookAI/xlm-roberta-base";  // a hub name, a folder, or the bundled "tiny-random"
  std::string revision = "main";
};

/// All that determines how one labeller is trained. The defaults are those of Transformers.
struct TrainingConfig {
  int steps = 0;  // the schedule is given in steps or in epochs; the other is 0
  int epochs = 3;
  int evaluations = 1;          // how often develop is scored, at even intervals that end on the last step
  std::string select = "best";  // the checkpoint kept: "best" on develop, or "last"
  int patience = 0;             // stop after so many evaluations without a better score; 0 never to
  int batch_size = 40;
  double learning_rate = 5e-5;
  double head_rate_factor = 1;  // multiplies the rate of the head's parameters
  double layer_decay = 1;       // multiplies the rate again for each layer below the top one
  double warmup = 0;            // the share of the steps over which the rate rises; it then falls linearly
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0;
  double clip_norm = 1;  // 0 for none
  double dropout = 0.1;
  double masking = 0;  // the share of the pieces that training hides behind the mask piece
  double label_smoothing = 0;
  bool freeze_embeddings = false;
  int frozen_layers = 0;      // the lowest so many layers keep their weights, and so do the embeddings
  bool drop_repeats = false;  // train once on a sentence that occurs several times
  int reordered_copies =
      0;  // also train on so many copies of each sentence, with noun phrases in English order
  WordSplit words = WordSplit::punctuation;
};

struct EntityConfig {
  std::string labeller = "iob";  // or "dictionary"
  TrainingConfig training;       // its keys stand directly in [entities]
  double min_confidence = 0;     // decoding: entities below it are dropped
};

struct RelationConfig {
  std::string labeller = "pair-markers";  // or "pair-scorer", "dictionary"
  TrainingConfig training;                // its keys stand directly in [relations]
  double keep_unrelated = 1;              // the share of unrelated pairs drawn afresh for each epoch
  int per_head_layers = 0;                // the encoder's top layers that run once per head entity
  bool start_from_entities = false;       // start from the entity labeller's encoder
  // Decoding: added to the log-probability of "no relation", for given and for predicted entities.
  double none_bias_given = 0;
  double none_bias_predicted = 0;
};

/// One encoder with an entity head and a relation head. The defaults are kdlab's recipe for any corpus.
struct JointConfig {
  TrainingConfig training{.epochs = 20,
                          .evaluations = 5,
                          .batch_size = 12,
                          .learning_rate = 1e-4,
                          .head_rate_factor = 10,
                          .warmup = 0.1,
                          .frozen_layers = 2,
                          .words = WordSplit::punctuation};  // its keys stand directly in [joint]
  int window = 256;                                          // in words
  int per_head_layers = 2;
  double boundary_smoothing = 0.1;
  double relation_weight = 1;
  // Decoding: the least confidence of an entity, and of a relation between found and between given entities.
  // 0 stands for the one that was fitted on develop.
  double entity_threshold = 0;
  double relation_threshold = 0;
  double given_threshold = 0;
};

/// How and where the arithmetic is done: the [compute] table.
struct ComputeConfig {
  std::string device = "auto";      // "cpu", "cuda"
  std::string precision = "auto";   // of training: "bf16", "int16", "fp32"
  std::string prediction = "auto";  // precision of prediction: as training, one of those, or "int8"
  int threads = 0;                  // 0: every core this process may use
  double checkpoint_seconds =
      300;  // the longest that training goes without saving a checkpoint to resume from
};

/// One experiment with one seed.
struct Config {
  std::string name;
  std::int64_t seed = 1;
  bool train_on_develop = false;  // needs select = "last" for every model
  int develop_epochs = 0;         // above 0, develop is kept for a last stage of so many epochs
  double pooled_threshold = 0;    // the least confidence of a relation in the challenge's scenario 1
  DataConfig data;
  EncoderConfig encoder;
  EntityConfig entities;
  RelationConfig relations;
  bool is_joint = false;  // whether [joint] stands in place of those two
  JointConfig joint;
  ComputeConfig compute;
};

}  // namespace kdlab

#pragma once

#include <array>

namespace kdlab {

/// The files that can hold a tokenizer's vocabulary, best first. vocab.json comes with merges.txt.
inline constexpr std::array vocabulary_files{"tokenizer.json", "sentencepiece.bpe.model", "spm.model",
                                             "vocab.txt", "vocab.json"};

/// Completes the message "it has ...".
inline constexpr char no_vocabulary[] =
    "no tokenizer.json, nor vocab.txt, vocab.json, sentencepiece.bpe.model or spm.model";

/// The optional files that hold its settings.
inline constexpr std::array tokenizer_setting_files{"tokenizer_config.json", "special_tokens_map.json",
                                                    "added_tokens.json"};

}  // namespace kdlab

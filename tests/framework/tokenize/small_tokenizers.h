#pragma once

// The tokenizers that tools/references/small_tokenizers.py has made.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "framework/tokenize/tokenizer.h"
#include "tests/support/support.h"

namespace kdlab::test {

using Ids = std::vector<int>;

inline std::filesystem::path small_tokenizer(const std::string& name) {
  return source_path("tests/references/tokenizers") / name;
}

inline std::vector<std::filesystem::path> small_tokenizers() {
  std::vector<std::filesystem::path> folders(std::filesystem::directory_iterator(small_tokenizer("")), {});
  std::ranges::sort(folders);
  return folders;
}

/// A copy of one, to change.
struct TokenizerCopy : TempDir {
  explicit TokenizerCopy(const std::string& name) { std::filesystem::copy(small_tokenizer(name), path()); }

  std::unique_ptr<Tokenizer> load() const { return load_tokenizer(path()); }
  nlohmann::json read(const std::string& file) const {
    return nlohmann::json::parse(read_file(path() / file));
  }
  void set(const std::string& file, const std::string& pointer, const nlohmann::json& value) const {
    nlohmann::json content = read(file);
    content[nlohmann::json::json_pointer(pointer)] = value;
    write(file, content.dump());
  }
};

/// Checks a tokenizer against what tools/references/tokens.py has recorded.
inline void check_ids(const Tokenizer& tokenizer, const nlohmann::json& reference) {
  CHECK(tokenizer.begin_id() == reference["begin"].get<int>());
  CHECK(tokenizer.end_id() == reference["end"].get<int>());
  CHECK(tokenizer.mask_id() == reference["mask"].get<int>());
  for (const auto& [word, ids] : reference["words"].get<std::vector<std::pair<std::string, Ids>>>()) {
    CAPTURE(word);
    CHECK(tokenizer.pieces(word) == (ids.empty() ? Ids{reference["unknown"].get<int>()} : ids));
  }
}

}  // namespace kdlab::test

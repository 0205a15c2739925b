// The input is a tokenizer's folder: for each file, a line "@@NAME" and then its content.

#include "framework/tokenize/tokenizer.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <fstream>

#include "datasets/io/input_error.h"
#include "framework/tokenize/files.h"

namespace {

namespace fs = std::filesystem;

void unpack(std::string_view input, const fs::path& folder) {
  const auto write = [&](const char* name) {
    const std::string heading = std::format("\n@@{}\n", name);
    const std::size_t at = input.find(heading);
    if (at == input.npos) return;
    const std::string_view rest = input.substr(at + heading.size());
    std::ofstream(folder / name, std::ios::binary) << rest.substr(0, rest.find("\n@@"));
  };
  fs::create_directories(folder);
  std::ranges::for_each(kdlab::vocabulary_files, write);
  std::ranges::for_each(kdlab::tokenizer_setting_files, write);
  write("merges.txt");
  write("config.json");
}

void tokenize_folder(const fs::path& folder) {
  const auto tokenizer = kdlab::load_tokenizer(folder);
  for (const char* word :
       {"", " ", "la", "Niños,", "e\u0323\u0302ﬁ", "糖💊", "a <br> mRNA", "<s>", "ｶﾞ\x07"}) {
    const std::vector<int> ids = tokenizer->pieces(word);
    if (ids.empty() || std::ranges::min(ids) < 0) std::abort();
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const fs::path folder = fs::temp_directory_path() / std::format("kdlab-fuzz-{}", getpid());
  unpack({data, size}, folder);
  try {
    tokenize_folder(folder);
  } catch (const kdlab::InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  fs::remove_all(folder);
  return 0;
}

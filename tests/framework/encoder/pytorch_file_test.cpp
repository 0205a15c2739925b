#include "framework/encoder/pytorch_file.h"

#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "datasets/io/files.h"
#include "tests/framework/encoder/small_encoders.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using namespace std::string_literals;

/// What torch.save made of the dict in tools/references/small_encoders.py.
std::filesystem::path each_saved_dict() {
  return reference_path(
      GENERATE("views.zip.bin", "views.zip64.bin", "views.protocol4.bin", "views.older.bin"));
}

/// A file in the older form, around these pickles of its dict and its keys.
std::string older_form(const std::string& dict, const std::string& keys_and_storages = "].") {
  return "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.M\xe9\x03.}." + dict + keys_and_storages;
}

TEST_CASE("what torch.save wrote is read, in the zip and the older form") {
  const TensorMap read = map_tensors(each_saved_dict(), parse_pytorch_file);
  const Tensor numbers = at::arange(24, at::kFloat);
  const Tensor matrix = numbers.view({4, 6});
  const TensorMap expected{{"whole", matrix},
                           {"transposed", matrix.t()},
                           {"part", matrix.slice(0, 1, 3).slice(1, 2, 5)},
                           {"scalar", numbers[7]},
                           {"empty", numbers.slice(0, 0, 0)},
                           {"half", numbers.to(at::kHalf)},
                           {"bfloat", numbers.to(at::kBFloat16)},
                           {"parameter", numbers.to(at::kDouble)}};
  CHECK(read.size() == expected.size());
  for (const auto& [name, tensor] : expected) {
    CAPTURE(name);
    CHECK(read.at(name).equal(tensor));
    CHECK(read.at(name).is_contiguous());
  }
}

TEST_CASE("Python 2's form of a state dict is read, and a tensor must lie within its storage") {
  const auto file = [](char length) {
    return older_form(
        "ccollections\nOrderedDict\n]](U\1wctorch._utils\n_rebuild_tensor\n"
        "((U\7storagectorch\nFloatStorage\nU\1kU\3cpuK\2NtQK\1K"s +
            length + "\x85K\1\x85tRea\x85R.",
        "]U\1ka.\2\0\0\0\0\0\0\0abcdefgh"s);
  };
  const std::string fitting = file(1);
  const StoredTensor tensor = parse_pytorch_file(fitting).at("w");
  CHECK(fitting.substr(tensor.offset, tensor.size) == "efgh");
  CHECK(refusal([&] { parse_pytorch_file(file(2)); }) == "tensor w reaches past the end of its storage");
}

TEST_CASE("a pickle that asks for anything but tensors and plain containers is refused") {
  const auto [dict, message] = GENERATE(table<std::string, std::string>({
      {"cbuiltins\nprint\nU\2hi\x85R.", "asks for builtins.print"},
      {"U\10builtinsU\5print\x93)R.", "asks for builtins.print"},
      {"}U\4argscargparse\nNamespace\n)\x81s.", "asks for argparse.Namespace"},
      {"(ibuiltins\nprint\n.", "opcode 0x69"},
      {"].", "not a dict of tensors"},
  }));
  const std::string file = older_form(dict);
  CHECK_THAT(refusal([&] { parse_pytorch_file(file); }), ContainsSubstring(message));
}

TEST_CASE("every truncation of a PyTorch file is called one") {
  const std::string bytes = read_file(each_saved_dict());
  for (std::size_t size = 0; size < bytes.size(); size += size + 30 < bytes.size() ? 7 : 1) {
    CAPTURE(size);
    REQUIRE_THAT(refusal([&] { parse_pytorch_file(bytes.substr(0, size)); }), ContainsSubstring("truncated"));
  }
}

TEST_CASE("a PyTorch file with a random byte changed is refused, or its tensors lie within it") {
  const std::string bytes = read_file(each_saved_dict());
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = bytes;
    const std::size_t position = random() % bytes.size();
    damaged[position] = static_cast<char>(random());
    StoredTensors tensors;
    refused += refusal([&] { tensors = parse_pytorch_file(damaged); }) != "accepted";
    for (const auto& [name, tensor] : tensors) REQUIRE(tensor.offset + tensor.size <= damaged.size());
  }
  CHECK(refused > 30);
}

}  // namespace
}  // namespace kdlab::test

// Each operation, tuned and plain, in fp32 and bf16, against the plain one in fp32, gradients included.
// tests/CMakeLists.txt runs these again on AVX2.

#include "framework/kernels/kernels.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <hwy/targets.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cstdlib>
#include <functional>
#include <source_location>

#include "framework/kernels/matmul.h"
#include "framework/kernels/onednn.h"

using namespace kdlab;

namespace {

using Inputs = std::vector<Tensor>;
using Operation = std::function<Tensor(const Kernels&, const Inputs&)>;

const bool limited = [] {
  const bool avx2 = std::getenv("ONEDNN_MAX_CPU_ISA") != nullptr;
  if (avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits
  return avx2;
}();

at::ScalarType each_type() {
  const auto type = GENERATE(at::kFloat, at::kBFloat16);
  at::manual_seed(7);
  return type;
}

const Kernels& each_kernels() { return GENERATE(true, false) ? tuned_kernels() : plain_kernels(); }

/// A matmul's rows, depth and columns. Tiles have 6 rows and up to 64 columns, and a last tile of each height
/// has code of its own. `deep` should pass 768 words, beyond which a depth is taken in parts.
std::tuple<int, int, int> each_shape(int deep) {
  const std::vector<std::tuple<int, int, int>> shapes{{0, 8, 8},        {3, 0, 5},     {1, 1, 1},
                                                      {5, 33, 65},      {7, 33, 65},   {9, 33, 65},
                                                      {136, deep, 130}, {200, 96, 192}};
  return GENERATE_COPY(from_range(shapes));
}

double error_of(const Tensor& found, const Tensor& expected) {
  REQUIRE(found.sizes() == expected.sizes());
  return (found.to(at::kFloat) - expected).abs().max().item<double>() /
         (expected.abs().max().item<double>() + 1e-2);
}

/// The output and the gradient of each input. Matrices are given in `type`, vectors in fp32.
Inputs differentiate(const Operation& operation, const Kernels& kernels, Inputs inputs, at::ScalarType type) {
  for (Tensor& input : inputs)
    input = input.to(input.dim() > 1 ? type : at::kFloat).detach().requires_grad_();
  at::manual_seed(11);
  Inputs results{operation(kernels, inputs)};
  const Tensor weights = at::arange(results[0].numel()).sin().view(results[0].sizes()).to(at::kBFloat16);
  (results[0].to(at::kFloat) * weights).sum().backward();
  for (const Tensor& input : inputs) results.push_back(input.grad());
  return results;
}

void check_close(const Inputs& found, const Inputs& expected, at::ScalarType type) {
  REQUIRE(found[0].scalar_type() == type);
  for (std::size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i, type);
    CHECK(error_of(found[i], expected[i]) < (type == at::kFloat ? 5e-5 : 1e-2));
  }
}

void check_agreement(const Operation& operation, Inputs inputs, at::ScalarType type,
                     std::source_location caller = std::source_location::current()) {
  CAPTURE(caller.line());
  for (Tensor& input : inputs) input = input.to(type);
  const Inputs expected = differentiate(operation, plain_kernels(), inputs, at::kFloat);
  check_close(differentiate(operation, tuned_kernels(), inputs, type), expected, type);
  if (type == at::kFloat) return;
  INFO("the plain kernels");
  check_close(differentiate(operation, plain_kernels(), inputs, type), expected, type);
}

Packing packing_of(const std::vector<int>& lengths) {
  Packing packing;
  for (const int length : lengths) packing.starts.push_back(packing.starts.back() + length);
  return packing;
}

}  // namespace

// The name puts into the tests' log which kind of matmul this machine has checked.
TEST_CASE(cpu_has_bf16() ? "row operations match the plain ones, with native bf16 matmuls"
                         : "row operations match the plain ones, with emulated bf16 matmuls only") {
  const auto type = each_type();
  const int rows = GENERATE(1, 37, 512);
  const int width = GENERATE(5, 67, 256);
  CAPTURE(rows, width, limited);
  const Tensor x = at::randn({rows, width}) * 3;
  check_agreement([](const Kernels& k, const Inputs& in) { return k.gelu(in[0]); }, {x}, type);
  check_agreement([](const Kernels& k, const Inputs& in) { return k.gated_gelu(in[0]); },
                  {at::cat({x, at::randn_like(x)}, 1)}, type);
  check_agreement([](const Kernels& k, const Inputs& in) { return k.linear(in[0], in[1], in[2]); },
                  {x, at::randn({width + 3, width}), at::randn({width + 3})}, type);
  check_agreement(
      [](const Kernels& k, const Inputs& in) { return k.add_norm(in[0], in[1], in[2], in[3], 1e-5, 0); },
      {x, at::randn_like(x) + 2, at::randn({width}), at::randn({width})}, type);
}

TEST_CASE("attention matches the plain one") {
  const auto type = each_type();
  const Packing packing =
      packing_of(GENERATE(std::vector{1}, std::vector{5, 1, 16, 17, 33, 6}, std::vector{512, 3}));
  const int size = GENERATE(7, 64);
  CAPTURE(packing.starts, size);
  check_agreement(
      [&](const Kernels& k, const Inputs& in) { return k.attention(in[0], packing, {.heads = 3}); },
      {at::randn({packing.starts.back(), 9 * size})}, type);
}

TEST_CASE("attention with windows, rotary and relative positions matches the plain one") {
  const auto type = each_type();
  const Packing packing =
      packing_of(GENERATE(std::vector{1}, std::vector{5, 1, 49, 97, 2}, std::vector{3, 555, 20}));
  const int size = GENERATE(6, 64);
  const std::string kind = GENERATE("window", "rotary", "relative", "all");
  CAPTURE(packing.starts, size, kind);
  AttentionOptions options{.heads = 2};
  if (kind == "window" || kind == "all") options.window = size / 2;
  if (kind == "rotary" || kind == "all") {
    const Tensor angles = at::randn({packing.longest() + 3, size / 2});
    options.rotation = at::cat({angles.cos(), angles.sin()}, 1);
  }
  int distances = 0;
  if (kind == "relative" || kind == "all") {
    for (int i = 0; i < 2 * packing.longest() - 1; ++i) options.distance_rows.push_back(i / 3);
    distances = options.distance_rows.back() + 1;
  }
  check_agreement([&](const Kernels& k, const Inputs& in) { return k.attention(in[0], packing, options); },
                  {at::randn({packing.starts.back() + distances, 6 * size})}, type);
}

TEST_CASE("layers that share attention's cache keep their own windows and rotations") {
  at::manual_seed(5);
  const Packing packing = packing_of({7, 520, 1, 12});
  const Tensor qkv = at::randn({packing.starts.back(), 3 * 8});
  const auto cache = std::make_shared<AttentionCache>();
  const std::vector rotations{at::randn({520, 4}), at::randn({520, 4})};
  for (const int layer : {0, 1, 0}) {
    const AttentionOptions options{
        .heads = 2, .window = 3 * layer, .rotation = rotations[layer], .cache = cache};
    CHECK(error_of(plain_kernels().attention(qkv, packing, options),
                   tuned_kernels().attention(qkv, packing, options)) < 5e-5);
  }
}

TEST_CASE("dropout's backward pass uses the mask of its forward pass, and bf16 the mask of fp32") {
  const Kernels& kernels = each_kernels();
  at::manual_seed(3);
  const Packing packing = packing_of({119, 4});
  const Operation attend = [&](const Kernels& k, const Inputs& in) {
    return k.attention(in[0], packing, {.heads = 2, .dropout = 0.3});
  };
  const Operation attend_in_blocks = [&](const Kernels& k, const Inputs& in) {
    return k.attention(in[0], packing, {.heads = 2, .dropout = 0.3, .window = 9});
  };
  const Operation normalise = [](const Kernels& k, const Inputs& in) {
    return k.add_norm(in[0], at::ones_like(in[0]), at::ones({60}), at::zeros({60}), 1e-5, 0.3);
  };
  for (const Operation& operation : {attend, attend_in_blocks, normalise}) {
    const Tensor x = at::randn({123, 60}).to(at::kBFloat16).to(at::kFloat);
    const Tensor step = at::randn_like(x) * 1e-2;
    const auto run = [&](const Tensor& input) {
      return differentiate(operation, kernels, {input}, at::kFloat);
    };
    const Tensor change = (run(x + step)[0] - run(x - step)[0]) / 2;
    const Tensor weights = at::arange(change.numel()).sin().view(change.sizes()).to(at::kBFloat16);
    CHECK(error_of((run(x)[1] * step).sum(), (change * weights).sum()) < 5e-3);
    check_close(differentiate(operation, kernels, {x}, at::kBFloat16), run(x), at::kBFloat16);
  }
}

TEST_CASE("dropout drops its share, independently, and scales the rest") {
  const Kernels& kernels = each_kernels();
  const auto type = each_type();
  // With equal scores and one-hot values, the output is the dropped matrix of weights itself.
  const int length = GENERATE(256, 1100);
  const Tensor qkv = at::cat({at::zeros({length, 2 * length}), at::eye(length)}, 1).to(type);
  const auto draw = [&] { return kernels.attention(qkv, packing_of({length}), {.dropout = 0.25}) * length; };
  const Tensor first = draw();
  const auto share = [](const Tensor& mask) { return mask.to(at::kFloat).mean().item<double>(); };
  const Tensor gone = first == 0;
  CHECK(std::abs(share(gone) - 0.25) < 0.01);
  CHECK(std::abs(first.max().item<double>() - 4.0 / 3) < (type == at::kFloat ? 1e-5 : 1e-2));
  for (const Tensor& other : {draw() == 0, gone.roll(1, 0), gone.roll(1, 1)}) {
    CHECK(std::abs(share(gone & other) - 0.0625) < 0.005);
  }
  // A long row's mask must not run on into the next row's.
  if (length > 1024) {
    const Tensor ends = gone.slice(0, 0, -1).slice(1, 1024);
    CHECK(std::abs(share(ends & gone.slice(0, 1).slice(1, 0, length - 1024)) - 0.0625) < 0.005);
  }
}

TEST_CASE("matmuls of any shape and layout are right, and the same with any number of threads") {
  const auto type = each_type();
  const auto [rows, depth, columns] = each_shape(1601);
  const bool turn_a = GENERATE(false, true);
  const bool turn_b = GENERATE(false, true);
  CAPTURE(type, rows, depth, columns, turn_a, turn_b);
  const auto matrix = [&](int height, int width, bool turned) {
    return turned ? at::randn({width, height}).to(type).t() : at::randn({height, width}).to(type);
  };
  const Tensor a = matrix(rows, depth, turn_a);
  const Tensor b = matrix(depth, columns, turn_b);
  const Tensor bias = at::randn({columns});
  const Tensor expected = at::addmm(bias, a.to(at::kFloat), b.to(at::kFloat));
  const auto close = [&](const Tensor& found) {
    return found.dtype() == type &&
           found.to(at::kFloat).allclose(expected, type == at::kFloat ? 0 : 4e-3, 1e-3);
  };
  const Tensor found = tuned_matmul(a, b, bias);
  CHECK(close(found));
  if (type == at::kBFloat16 && cpu_has_bf16()) CHECK(close(onednn_matmul(a, b, bias)));
  if (cpu_has_amx()) return;  // oneDNN makes no such promise
  const int usual = at::get_num_threads();
  for (const int threads : {1, 5}) {
    at::set_num_threads(threads);
    CHECK(tuned_matmul(a, b, bias).equal(found));
  }
  at::set_num_threads(usual);
}

TEST_CASE("a matmul without depth gives its bias, or zeros") {
  const auto matmul = GENERATE(&tuned_matmul, &onednn_matmul);
  const Tensor a = at::empty({3, 0}, at::kBFloat16);
  const Tensor b = at::empty({0, 5}, at::kBFloat16);
  const Tensor bias = at::arange(1, 6, at::kFloat);
  CHECK(matmul(a, b, bias).to(at::kFloat).equal(bias.expand({3, 5})));
  CHECK(matmul(a, b, {}).to(at::kFloat).equal(at::zeros({3, 5})));
}

TEST_CASE("int16 matmuls are right for any shape, layout and scale, whatever the number of threads") {
  const auto [rows, depth, columns] = each_shape(3201);
  const bool turn_a = GENERATE(false, true);
  const bool turn_b = GENERATE(false, true);
  CAPTURE(rows, depth, columns, turn_a, turn_b);
  at::manual_seed(4);
  // The rows' sizes lie many powers of ten apart, as gradients' do.
  const auto matrix = [](int height, int width, bool turned) {
    const Tensor numbers = at::randn({height, width}) * (at::rand({height, 1}) * -20 + 5).exp();
    return turned ? numbers.t().contiguous().t() : numbers;
  };
  const Tensor a = matrix(rows, depth, turn_a);
  const Tensor b = matrix(columns, depth, turn_b).t();
  const Tensor found = int16_matmul(a, b);
  const Tensor lengths = at::outer(a.square().sum(1), b.square().sum(0)).sqrt();
  CHECK(((found - at::mm(a, b)).abs() <= 8e-5 * lengths).all().item<bool>());
  const int usual = at::get_num_threads();
  at::set_num_threads(5);
  CHECK(int16_matmul(a, b).equal(found));
  at::set_num_threads(usual);
}

TEST_CASE("an int16 matmul neither overflows nor hides a number that is not one") {
  // Rows that point the same way have the largest dot product. A lone element has the largest code.
  Tensor rows = at::ones({4, 5000});
  rows[1].zero_()[7] = -3;
  rows[2].zero_();
  rows[3][9] = NAN;
  CHECK(int16_matmul(rows, rows.t()).allclose(at::mm(rows, rows.t()), 3e-3, 0, /*equal_nan=*/true));
}

TEST_CASE("packed weights give the plain matmul") {
  const auto precision = GENERATE(Precision::fp32, Precision::bf16, Precision::int8, Precision::int16);
  const bool in_fp32 = precision == Precision::fp32 || precision == Precision::int16;
  const int rows = GENERATE(1, 70, 256, 257, 511, 601);
  const int width = GENERATE(13, 256, 3101);
  at::manual_seed(9);
  const Tensor x = at::randn({rows, width}).to(in_fp32 ? at::kFloat : at::kBFloat16);
  const Tensor weight = at::randn({width % 300 + 5, width});
  const Tensor bias = at::randn({weight.size(0)});
  CAPTURE(precision, rows, width);
  std::vector packers{tuned_kernels().pack};
  if (precision == Precision::fp32 || precision == Precision::bf16) packers.push_back(plain_kernels().pack);
  if (precision == Precision::int8 || (precision == Precision::bf16 && cpu_has_bf16()))
    packers.push_back(onednn_pack);
  for (const auto& pack : packers) {
    const Tensor found = pack(weight, precision)->apply(x, bias);
    CHECK(found.dtype() == x.dtype());
    CHECK(error_of(found, at::linear(x.to(at::kFloat), weight, bias)) < (precision == Precision::fp32 ? 1e-5
                                                                         : in_fp32 ? 2e-3
                                                                                   : 3e-2));
  }
}

TEST_CASE("int8 matmuls do not overflow where the largest codes meet") {
  const int width = GENERATE(7, 64, 3101);
  at::manual_seed(2);
  Tensor weight = at::rand({40, width}).pow(at::arange(40).unsqueeze(1));  // from all alike to a few large
  weight = at::cat({weight, -weight});
  const Tensor x = at::ones({7, width});
  const Tensor found = tuned_pack(weight, Precision::int8)->apply(x, at::zeros({80}));
  CHECK(found.allclose(at::linear(x, weight), 0.1));
}

TEST_CASE("the gradient norm and AdamW match the plain ones") {
  const auto type = each_type();
  const Tensor start = at::randn({45, 19});
  const Tensor gradients = at::randn({3, 45, 19}).to(type);
  const auto train = [&](const Kernels& kernels) {
    Parameter parameter{.value = start.clone()};
    parameter.working = parameter.value.to(type).detach();
    const std::vector<AdamSlot> slots{{&parameter, at::zeros_like(start), at::zeros_like(start)}};
    for (int step = 0; step < 3; ++step) {
      parameter.working.mutable_grad() = gradients[step].clone();
      const Tensor norm = kernels.norm({gradients[step], start[0]});
      kernels.adamw(slots, 1 / norm, {0.1, 0.9, 0.99, 1e-2, 0.2, step + 1});
    }
    CHECK(parameter.working.equal(parameter.value.to(type)));
    return parameter.value;
  };
  CHECK(error_of(train(tuned_kernels()), train(plain_kernels())) < 1e-5);
  CHECK(error_of(train(gpu_kernels()), train(plain_kernels())) < 1e-5);
}

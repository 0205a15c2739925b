// The speed at which oneDNN does the encoder's matmuls and nothing else.

#include <chrono>
#include <cstring>
#include <iostream>
#include <oneapi/dnnl/dnnl.hpp>

#include "framework/encoder/architecture.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

/// The least time of [rows, in] x [in, out], with the weights in cache and in the layout that oneDNN likes
/// best.
double matmul_seconds(int64_t rows, int64_t in, int64_t out, const std::string& precision) {
  using enum dnnl::memory::data_type;
  using Layout = dnnl::memory::format_tag;
  const bool int8 = precision == "int8";
  const auto real = precision == "bf16" ? bf16 : f32;
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  const dnnl::matmul::primitive_desc plan(engine, {{rows, in}, int8 ? u8 : real, Layout::ab},
                                          {{in, out}, int8 ? s8 : real, Layout::any},
                                          {{rows, out}, real, Layout::ab});
  const std::unordered_map<int, dnnl::memory> operands{{DNNL_ARG_SRC, {plan.src_desc(), engine}},
                                                       {DNNL_ARG_WEIGHTS, {plan.weights_desc(), engine}},
                                                       {DNNL_ARG_DST, {plan.dst_desc(), engine}}};
  for (const auto& [role, operand] : operands) {
    std::memset(operand.get_data_handle(), 0x3c,
                operand.get_desc().get_size());  // about 0.01 in both float types
  }
  const dnnl::matmul matmul(plan);
  auto least = std::chrono::duration<double>::max();
  for (int repeat = 0; repeat < 30; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    matmul.execute(stream, operands);
    stream.wait();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

void print_limit(const po::variables_map& values) {
  const Architecture shape = read_architecture(values["encoder"].as<std::string>());
  const int rows = values["rows"].as<int>();
  const auto seconds = [&](int in, int out) {
    return matmul_seconds(rows, in, out, values["precision"].as<std::string>());
  };
  const double layer = seconds(shape.width, 3 * shape.width) + seconds(shape.width, shape.width) +
                       seconds(shape.width, (shape.gated ? 2 : 1) * shape.inner_width) +
                       seconds(shape.inner_width, shape.width);
  // The two gradients of a trained layer each cost what its forward matmuls do.
  const int trained = values.contains("trained-from") ? shape.layers - values["trained-from"].as<int>() : 0;
  std::cout << rows / ((shape.layers + 2 * trained) * layer) << '\n';
}

const Registration limit_command({
    .name = "limit",
    .usage = "ENCODER --precision P --rows N [--trained-from LAYER]",
    .summary = "Print the tokens per second of a step that was matmuls alone",
    .example = "kdlab-benchmark limit FOLDER --precision bf16 --rows 1000",
    .declare =
        [](Options& options) {
          options.positional("encoder");
          options.named.add_options()("precision", po::value<std::string>()->required(),
                                      "fp32, bf16 or int8")("rows", po::value<int>()->required(),
                                                            "the pieces in a batch")(
              "trained-from", po::value<int>(), "the lowest trained layer; without it, prediction");
        },
    .run = print_limit,
});

}  // namespace
}  // namespace kdlab

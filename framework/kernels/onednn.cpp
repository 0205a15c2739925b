#include "framework/kernels/onednn.h"

#include <ATen/ATen.h>

#include <oneapi/dnnl/dnnl.hpp>
#include <utility>

#include "framework/kernels/parallel.h"
#include "framework/kernels/quantized.h"

namespace kdlab {
namespace {

using dnnl::memory;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

memory::data_type type_of(at::ScalarType type) {
  switch (type) {
    case at::kFloat:
      return memory::data_type::f32;
    case at::kBFloat16:
      return memory::data_type::bf16;
    case at::kByte:
      return memory::data_type::u8;
    case at::kChar:
      return memory::data_type::s8;
    case at::kInt:
      return memory::data_type::s32;
    default:
      TORCH_CHECK(false, "no matmul of ", type);
  }
}

memory wrap(const Tensor& matrix) {
  TORCH_CHECK(matrix.is_contiguous() || matrix.t().is_contiguous());
  const auto order = matrix.is_contiguous() ? memory::format_tag::ab : memory::format_tag::ba;
  return {{matrix.sizes().vec(), type_of(matrix.scalar_type()), order}, engine(), matrix.data_ptr()};
}

void multiply_into(const Tensor& out, const Tensor& a, const memory& b, const Tensor& bias) {
  std::unordered_map<int, memory> arguments{
      {DNNL_ARG_SRC, wrap(a)}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, wrap(out)}};
  memory::desc bias_layout;
  if (bias.defined()) bias_layout = (arguments[DNNL_ARG_BIAS] = wrap(bias.unsqueeze(0))).get_desc();
  // oneDNN caches the code that it generates for each shape.
  const dnnl::matmul::primitive_desc plan(engine(), arguments[DNNL_ARG_SRC].get_desc(), b.get_desc(),
                                          bias_layout, arguments[DNNL_ARG_DST].get_desc());
  dnnl::stream stream(engine());
  dnnl::matmul(plan).execute(stream, arguments);
  stream.wait();
}

/// oneDNN generates code for each new number of rows, so they are taken in two parts of round sizes, which
/// recur. The parts may overlap.
Tensor matmul_in_parts(const Tensor& a, const memory& b, const Tensor& bias, at::ScalarType type) {
  const int64_t rows = a.size(0);
  Tensor out = at::empty({rows, b.get_desc().get_dims()[1]}, type);
  const int64_t most = rows / 256 * 256;
  const int64_t rest = std::min(rows, (rows - most + 15) / 16 * 16);
  for (const auto& [first, count] : {std::pair<int64_t, int64_t>{0, most}, {rows - rest, rest}}) {
    if (count > 0) multiply_into(out.narrow(0, first, count), a.narrow(0, first, count), b, bias);
  }
  return out;
}

/// A copy of b [in, out] in the type and layout that oneDNN prefers for a matmul with many such rows.
memory lay_out(const Tensor& b, at::ScalarType row_type, at::ScalarType result) {
  constexpr int rows = 1024;
  const dnnl::matmul::primitive_desc plan(
      engine(), {{rows, b.size(0)}, type_of(row_type), memory::format_tag::ab},
      {b.sizes().vec(), type_of(b.scalar_type()), memory::format_tag::any},
      {{rows, b.size(1)}, type_of(result), memory::format_tag::ab});
  memory from = wrap(b);
  memory to(plan.weights_desc(), engine());
  dnnl::stream stream(engine());
  dnnl::reorder(from, to).execute(stream, from, to);
  stream.wait();
  return to;
}

/// Whether oneDNN may use an instruction set. Its value holds the bits of all those that it includes.
bool has_isa(dnnl::cpu_isa isa) {
  const auto needed = static_cast<unsigned>(isa);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & needed) == needed;
}

class Bf16Weight : public PackedWeight {
 public:
  explicit Bf16Weight(const Tensor& weight)
      : weight_(lay_out(weight.to(at::kBFloat16).t(), at::kBFloat16, at::kBFloat16)) {}

  Tensor apply(const Tensor& rows, const Tensor& bias) const override {
    return matmul_in_parts(rows, weight_, bias, at::kBFloat16);
  }

 private:
  memory weight_;
};

/// Without VNNI, pairs of products are summed in 16 bits.
simd::CodeLimit code_limit() {
  return dnnl::get_effective_cpu_isa() == dnnl::cpu_isa::avx512_core ? simd::CodeLimit::pairs
                                                                     : simd::CodeLimit::none;
}

class Int8Weight : public PackedWeight {
 public:
  explicit Int8Weight(const Tensor& weight)
      : weight_(weight, code_limit()),
        codes_(lay_out(std::exchange(weight_.codes, {}).t(), at::kByte, at::kInt)) {}

  Tensor apply(const Tensor& rows, const Tensor& bias) const override {
    const QuantizedRows quantized(rows);
    const Tensor dots = matmul_in_parts(quantized.codes, codes_, {}, at::kInt);
    Tensor out = at::empty(dots.sizes(), rows.scalar_type());
    each_block(out, [&, &loops = loops_for(out)](int64_t, simd::Rows block) {
      loops.dequantize(block, dots.data_ptr<int32_t>(), weight_.times(quantized), bias.data_ptr<float>(),
                       out.data_ptr());
    });
    return out;
  }

 private:
  QuantizedWeight weight_;
  memory codes_;
};

}  // namespace

Tensor onednn_matmul(const Tensor& a, const Tensor& b, const Tensor& bias) {
  Tensor out = at::empty({a.size(0), b.size(1)}, at::kBFloat16);
  // With nothing to sum, as in the gradient of a weight that met no rows, oneDNN leaves `out` unwritten.
  if (a.size(1) == 0) return bias.defined() ? out.copy_(bias) : out.zero_();
  // Given a plain b, oneDNN lays it out again for each block of a's rows, which costs a fifth of the speed.
  multiply_into(out, a, lay_out(b, at::kBFloat16, at::kBFloat16), bias);
  return out;
}

std::unique_ptr<PackedWeight> onednn_pack(const Tensor& fp32_weight, Precision precision) {
  if (precision == Precision::int8) return std::make_unique<Int8Weight>(fp32_weight);
  return std::make_unique<Bf16Weight>(fp32_weight);
}

bool cpu_has_bf16() { return has_isa(dnnl::cpu_isa::avx512_core_bf16); }

bool onednn_has_int8() { return dnnl::get_effective_cpu_isa() > dnnl::cpu_isa::avx2; }

bool cpu_has_amx() { return has_isa(dnnl::cpu_isa::avx512_core_amx); }

}  // namespace kdlab

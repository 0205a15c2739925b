#include "framework/kernels/matmul.h"

#include <ATen/ATen.h>

#include <numeric>
#include <utility>

#include "framework/kernels/onednn.h"
#include "framework/kernels/parallel.h"
#include "framework/kernels/quantized.h"
#include "framework/kernels/simd/panels.h"

namespace kdlab {
namespace {

using Layout = simd::Operand::Layout;

/// The loops for operands of this type, or null if they are not the way to multiply them here.
const simd::PanelLoops* panel_loops_for(at::ScalarType type) {
  if (type == at::kFloat) return simd::panel_loops(simd::Element::fp32);
  if (type == at::kShort) return simd::panel_loops(simd::Element::int16);
  if (cpu_has_amx() || (type == at::kChar && !cpu_has_bf16() && onednn_has_int8())) return nullptr;
  return simd::panel_loops(type == at::kBFloat16 ? simd::Element::bf16 : simd::Element::int8);
}

/// The type in which operands of this type are multiplied. On a processor without bf16 they are widened,
/// which is exact, and the result is rounded: the arithmetic of the other processors.
at::ScalarType operand_type(at::ScalarType type) { return cpu_has_bf16() ? type : at::kFloat; }

int64_t divide_up(int64_t size, int64_t part) { return (size + part - 1) / part; }

simd::Operand operand_of(const Tensor& matrix) {
  TORCH_CHECK(matrix.is_contiguous() || matrix.t().is_contiguous());
  return {matrix.data_ptr(), matrix.size(0), matrix.size(1),
          matrix.is_contiguous() ? Layout::rows : Layout::transposed};
}

uint32_t* words_of(const Tensor& tensor) { return static_cast<uint32_t*>(tensor.data_ptr()); }

/// The matrix, or a copy of it, in contiguous rows of whole words.
Tensor in_whole_words(const simd::PanelLoops& loops, const Tensor& matrix) {
  const int64_t depth = divide_up(matrix.size(1), loops.elements_per_word) * loops.elements_per_word;
  if (matrix.is_contiguous())
    return depth == matrix.size(1) ? matrix : at::constant_pad_nd(matrix, {0, depth - matrix.size(1)});
  Tensor copy = at::empty({matrix.size(0), depth}, matrix.options());
  each_block(copy, [&, from = operand_of(matrix)](int64_t, simd::Rows rows) {
    loops.transpose(from, {rows.first, rows.last}, words_of(copy));
  });
  return copy;
}

/// left [rows, depth] times the transpose of `right`, plus the bias.
Tensor multiply_panels(const simd::PanelLoops& loops, const Tensor& left, const simd::Operand& right,
                       const Tensor& bias, const simd::Quantization& quantization = {}) {
  TORCH_CHECK(left.size(1) == right.depth);
  const int64_t rows = left.size(0);
  const Tensor words = in_whole_words(loops, left);
  const bool gives_fp32 = left.scalar_type() == at::kFloat || left.scalar_type() == at::kShort;
  Tensor out = at::empty({rows, right.size}, gives_fp32 ? at::kFloat : at::kBFloat16);
  const simd::Product product{operand_of(words), right, bias.defined() ? bias.data_ptr<float>() : nullptr,
                              quantization, out.data_ptr()};
  // Threads take panels of their own, so that each is laid out once. If the panels do not go round evenly,
  // the rows are cut into bands too. A task is one panel for one band.
  const int64_t panels = divide_up(right.size, loops.panel_width);
  const int64_t threads = at::in_parallel_region() ? 1 : at::get_num_threads();
  const int64_t bands = std::min(threads / std::gcd(threads, panels), divide_up(rows, 64));
  constexpr int64_t worth_a_thread = 1 << 18;  // multiplications
  const int64_t grain = worth_a_thread * bands / std::max<int64_t>(rows * right.depth * loops.panel_width, 1);
  share_out(bands * panels, grain, [&](int64_t first, int64_t last) {
    for (int64_t band = first / panels; band * panels < last; ++band) {
      loops.multiply(product, {rows * band / bands, rows * (band + 1) / bands},
                     {std::max<int64_t>(first - band * panels, 0), std::min(last - band * panels, panels)});
    }
  });
  return out;
}

/// The same for fp32 operands, which are rounded to int16: `left` here, and `right` as it is laid out.
Tensor multiply_int16(const Tensor& left, const simd::Operand& right, const Tensor& bias) {
  const Int16Rows rounded(in_whole_words(*panel_loops_for(at::kFloat), left));
  return multiply_panels(*panel_loops_for(at::kShort), rounded.codes, right, bias,
                         {.steps = rounded.steps.data()});
}

/// A weight [out, in] with all its panels laid out.
class Panels {
 public:
  Panels(const Tensor& weight, at::ScalarType element)
      : loops_(*panel_loops_for(element)),
        words_(at::empty({divide_up(weight.size(0), loops_.panel_width), loops_.panel_size(weight.size(1))},
                         at::kInt)),
        operand_{words_.data_ptr(), weight.size(0), weight.size(1), Layout::panels} {
    at::parallel_for(0, words_.size(0), 1, [&, from = operand_of(weight)](int64_t first, int64_t last) {
      for (int64_t panel = first; panel < last; ++panel)
        loops_.pack(from, panel, words_of(words_) + panel * words_.size(1));
    });
  }

  Tensor apply(const Tensor& rows, const Tensor& bias, const simd::Quantization& quantization = {}) const {
    return multiply_panels(loops_, rows, operand_, bias, quantization);
  }

  const simd::Operand& operand() const { return operand_; }

 private:
  const simd::PanelLoops& loops_;
  Tensor words_;
  simd::Operand operand_;
};

class FloatPanels : public PackedWeight {
 public:
  explicit FloatPanels(const Tensor& weight)
      : type_(operand_type(weight.scalar_type())), panels_(weight.to(type_), type_) {}

  Tensor apply(const Tensor& rows, const Tensor& bias) const override {
    return panels_.apply(rows.to(type_), bias).to(rows.scalar_type());
  }

 private:
  at::ScalarType type_;  // of the operands
  Panels panels_;
};

class Int16Panels : public PackedWeight {
 public:
  explicit Int16Panels(const Tensor& weight) : panels_(weight, at::kShort) {}

  Tensor apply(const Tensor& rows, const Tensor& bias) const override {
    return multiply_int16(rows, panels_.operand(), bias);
  }

 private:
  Panels panels_;
};

class Int8Panels : public PackedWeight {
 public:
  explicit Int8Panels(const Tensor& weight)
      : weight_(weight, panel_loops_for(at::kChar)->code_limit),
        panels_(std::exchange(weight_.codes, {}), at::kChar) {}

  Tensor apply(const Tensor& rows, const Tensor& bias) const override {
    const QuantizedRows quantized(rows);
    return panels_.apply(quantized.codes, bias, weight_.times(quantized)).to(rows.scalar_type());
  }

 private:
  QuantizedWeight weight_;
  Panels panels_;
};

}  // namespace

Tensor tuned_matmul(const Tensor& a, const Tensor& b, const Tensor& bias) {
  TORCH_CHECK(a.scalar_type() == b.scalar_type());
  const auto type = operand_type(a.scalar_type());
  const simd::PanelLoops* loops = panel_loops_for(type);
  if (!loops) return onednn_matmul(a, b, bias);
  const Tensor right = b.t().to(type);
  return multiply_panels(*loops, a.to(type), operand_of(right), bias).to(a.scalar_type());
}

Tensor int16_matmul(const Tensor& a, const Tensor& b, const Tensor& bias) {
  TORCH_CHECK(a.scalar_type() == at::kFloat && b.scalar_type() == at::kFloat);
  return multiply_int16(a, operand_of(b.t()), bias);
}

bool cpu_favours_int16() { return simd::runs_on_avx2(); }

std::unique_ptr<PackedWeight> tuned_pack(const Tensor& fp32_weight, Precision precision) {
  if (precision == Precision::int16) return std::make_unique<Int16Panels>(fp32_weight);
  const auto type = precision == Precision::bf16 ? at::kBFloat16 : at::kFloat;
  if (!panel_loops_for(precision == Precision::int8 ? at::kChar : operand_type(type)))
    return onednn_pack(fp32_weight, precision);
  if (precision == Precision::int8) return std::make_unique<Int8Panels>(fp32_weight);
  return std::make_unique<FloatPanels>(fp32_weight.to(type));
}

}  // namespace kdlab

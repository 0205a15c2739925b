#pragma once

// The inner loops of kdlab's own matmul: single-threaded, free of libtorch, compiled for several instruction
// sets.
//
// out [rows, columns] = left [rows, depth] times the transpose of right [columns, depth]. The processor
// multiplies 32-bit words, each holding one fp32, two bf16 or int16, or four int8 elements that are
// neighbours in depth. The right operand is taken a panel at a time: a few vectors' worth of columns, stored
// as [depth in words, panel width]. A panel stays in the L2 cache while every row of the left operand is
// multiplied with it. So it is laid out just before its use, and a weight is read from memory once per matmul
// and never copied whole.

#include <cstdint>

#include "framework/kernels/simd/loops.h"

namespace kdlab::simd {

/// With int8, the left operand is unsigned and the right one signed. With int16, the right one is given in
/// fp32 and rounded as it is laid out, and a panel ends in a line of its columns' steps.
enum class Element { fp32, bf16, int8, int16 };

/// The indices from `first` up to `last`.
struct Range {
  std::int64_t first, last;

  std::int64_t size() const { return last - first; }
};

/// A matrix [size, depth].
struct Operand {
  enum class Layout { rows, transposed, panels };  // transposed is [depth, size], and not for int8

  const void* data;
  std::int64_t size, depth;
  Layout layout = Layout::rows;
};

struct Product {
  Operand left;  // in rows of whole words
  Operand right;
  const float* bias;  // or null
  Quantization quantization;
  void* out;  // fp32 for fp32 and int16 operands, otherwise bf16
};

struct PanelLoops {
  int panel_width;
  int elements_per_word;
  CodeLimit code_limit;  // of an int8 weight
  /// In words, for an operand of so many elements in depth.
  std::int64_t (*panel_size)(std::int64_t depth);
  /// Writes one panel, filled up with zeros in width and to whole words in depth.
  void (*pack)(const Operand& right, std::int64_t panel, std::uint32_t* out);
  /// Writes some rows of a transposed operand into `out` [size, depth in words].
  void (*transpose)(const Operand& left, Range rows, std::uint32_t* out);
  /// An element's value does not depend on how rows and panels are shared out among calls.
  void (*multiply)(const Product&, Range rows, Range panels);
};

/// Null if the best instruction set that Highway finds on this processor cannot multiply such elements.
const PanelLoops* panel_loops(Element element);

/// Whether that instruction set is AVX2.
bool runs_on_avx2();

}  // namespace kdlab::simd

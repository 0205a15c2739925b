#include "framework/encoder/compute.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <omp.h>

#include <cstdlib>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

Precision precision_named(const std::string& name, Precision automatic) {
  for (const Precision precision : {Precision::fp32, Precision::bf16, Precision::int8, Precision::int16}) {
    if (precision_name(precision) == name) return precision;
  }
  return automatic;
}

}  // namespace

Compute set_up_compute(const ComputeConfig& config) {
  at::set_num_threads(config.threads > 0 ? config.threads : omp_get_max_threads());
  // Otherwise every large tensor is mapped afresh, and a step spends its time on page faults.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, -1);
  // oneDNN keeps the code for 1,024 shapes of matmul. Nearly every batch has a new number of rows, so that
  // cache would grow by hundreds of megabytes.
  setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128", 0);

  const bool gpu = config.device != "cpu" && at::hasCUDA();
  if (config.device == "cuda" && !gpu) {
    throw InputError(
        "compute.device is \"cuda\", but no GPU is visible, or kdlab was not set up with --cuda");
  }
  // The hook asks for compute capability 8, from which on GPUs have bf16.
  const bool bf16 =
      gpu ? at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8() : cpu_has_bf16();
  Compute compute{.device = gpu ? at::kCUDA : at::kCPU, .kernels = gpu ? &gpu_kernels() : &tuned_kernels()};
  const Precision without_bf16 = !gpu && cpu_favours_int16() ? Precision::int16 : Precision::fp32;
  compute.training = precision_named(config.precision, bf16 ? Precision::bf16 : without_bf16);
  compute.prediction = precision_named(config.prediction, compute.training);
  if (gpu && !bf16 && (compute.training == Precision::bf16 || compute.prediction == Precision::bf16)) {
    throw InputError("this GPU has no bf16 arithmetic: ask for \"fp32\" or \"auto\" in [compute]");
  }
  for (const Precision precision : {compute.training, compute.prediction}) {
    if (gpu && (precision == Precision::int8 || precision == Precision::int16))
      throw InputError("the precision \"" + precision_name(precision) + "\" needs the CPU");
  }
  return compute;
}

std::string precision_name(Precision precision) {
  return std::array{"fp32", "bf16", "int8", "int16"}.at(static_cast<int>(precision));
}

}  // namespace kdlab

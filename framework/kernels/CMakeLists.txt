find_package(dnnl CONFIG REQUIRED GLOBAL)
find_package(hwy CONFIG REQUIRED GLOBAL)
find_package(OpenMP REQUIRED COMPONENTS CXX GLOBAL)

# TorchConfig.cmake wants a CUDA toolkit and more; kdlab compiles no device code, and needs only these files.
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
find_library(TORCH_CUDA_LIBRARY torch_cuda)

kdlab_library(kernels ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY} DNNL::dnnl hwy::hwy OpenMP::OpenMP_CXX)
target_include_directories(kdlab_kernels SYSTEM PUBLIC ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
if(TORCH_CUDA_LIBRARY)
  # It registers its operators when loaded; no symbol refers to it.
  target_link_libraries(kdlab_kernels PUBLIC -Wl,--push-state,--no-as-needed ${TORCH_CUDA_LIBRARY} -Wl,--pop-state)
endif()

set_source_files_properties(simd/loops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O2;-DNDEBUG")

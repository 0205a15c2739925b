find_package(dnnl CONFIG REQUIRED GLOBAL)
find_package(hwy CONFIG REQUIRED GLOBAL)
find_package(OpenMP REQUIRED COMPONENTS CXX GLOBAL)
include(${PROJECT_SOURCE_DIR}/cmake/libtorch.cmake)

kdlab_library(kernels)
kdlab_use_libtorch(kdlab_kernels)
target_link_libraries(kdlab_kernels PUBLIC DNNL::dnnl hwy::hwy OpenMP::OpenMP_CXX)

set_source_files_properties(simd/loops.cpp simd/panels.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O2;-DNDEBUG")

# TorchConfig.cmake wants a CUDA toolkit and more; kdlab compiles no device code, and needs only these files.
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
find_library(TORCH_CUDA_LIBRARY torch_cuda)

# kdlab_use_libtorch(TARGET) gives libtorch to the target, and to those that link it.
function(kdlab_use_libtorch target)
  target_include_directories(${target} SYSTEM PUBLIC ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
  target_link_libraries(${target} PUBLIC ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
  if(TORCH_CUDA_LIBRARY)
    # It registers its operators when loaded; no symbol refers to it.
    target_link_libraries(${target} PUBLIC -Wl,--push-state,--no-as-needed ${TORCH_CUDA_LIBRARY} -Wl,--pop-state)
  endif()
endfunction()

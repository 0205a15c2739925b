# kdlab's side of tools/gpu-check, which builds this folder alone. The sources below may use nothing but libtorch.
cmake_minimum_required(VERSION 3.22)
project(kdlab-gpu-check LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
include(${root}/cmake/libtorch.cmake)

set(framework
  config/encoder_family.cpp
  kernels/gpu.cpp kernels/indices.cpp kernels/plain.cpp kernels/plain_attention.cpp
  encoder/embeddings.cpp encoder/encoder.cpp encoder/encoder_parameters.cpp encoder/positions.cpp encoder/shapes.cpp
  models/encoded.cpp models/heads/head_passes.cpp models/heads/pair_classifier.cpp models/heads/pair_index.cpp
  models/heads/tag_layer.cpp models/heads/gap_classifier.cpp models/heads/range_max.cpp
  models/heads/span_classifier.cpp models/heads/span_index.cpp models/heads/repeats.cpp
  training/optimiser.cpp)
list(TRANSFORM framework PREPEND ${root}/framework/)

add_executable(kdlab-gpu-check compare.cpp main.cpp random_network.cpp timing.cpp ${framework})
target_compile_features(kdlab-gpu-check PRIVATE cxx_std_20)
target_include_directories(kdlab-gpu-check PRIVATE ${root})
kdlab_use_libtorch(kdlab-gpu-check)

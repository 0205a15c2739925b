cmake_minimum_required(VERSION 3.28)
project(kdlab VERSION 0.2.0 LANGUAGES C CXX)

option(KDLAB_TORCH "Build the parts that need libtorch" ON)
option(KDLAB_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Third-party headers dominate compile time, so each target is one translation unit.
option(CMAKE_UNITY_BUILD "Compile each target as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare)
add_link_options(LINKER:--as-needed)

include(cmake/targets.cmake)

# A folder uses only those before it.
set(folders datasets metrics framework/config framework/tokenize framework/download framework/store framework/launch
  framework/sweep framework/predict)
if(KDLAB_TORCH)
  list(APPEND folders framework/kernels framework/encoder framework/models framework/training framework/pipeline)
endif()
list(APPEND folders reports tools)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)

if(KDLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

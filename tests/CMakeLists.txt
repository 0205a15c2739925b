find_package(Catch2 3 REQUIRED)
include(Catch)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(kdlab_test_support STATIC ${support})
target_link_libraries(kdlab_test_support PUBLIC kdlab::datasets Catch2::Catch2WithMain)
target_compile_definitions(kdlab_test_support PRIVATE KDLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One executable per source folder, from the tests in the folder of the same name.
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${name} ${sources})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE kdlab_test_support kdlab::launch)
  if(TARGET kdlab_${name})
    target_link_libraries(test_${name} PRIVATE kdlab::${name})
  endif()
  if(name MATCHES "^(kernels|encoder|models|training|pipeline)$")
    # libtorch has a CHECK too, which Catch would neither count nor report. The later definition wins.
    target_compile_options(test_${name} PRIVATE "SHELL:-include c10/util/Logging.h")
  endif()
  catch_discover_tests(test_${name} TEST_PREFIX "${name}: " DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endforeach()

if(TARGET test_kernels)
  add_test(NAME "kernels: all again with dispatch limited to AVX2" COMMAND test_kernels)
  set_tests_properties("kernels: all again with dispatch limited to AVX2" PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
endif()

if(KDLAB_TORCH)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/gpu gpu-check)
  add_test(NAME "gpu-check: the GPU's kernels agree with the plain ones, on the CPU if there is no GPU"
    COMMAND kdlab-gpu-check compare xlm-roberta)

  add_test(NAME "python: the package" COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/python/test_kdlab.py)
  set_tests_properties("python: the package" PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/python;KDLAB_BIN=${PROJECT_BINARY_DIR}/bin/kdlab")
endif()

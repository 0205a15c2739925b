find_package(Boost REQUIRED CONFIG COMPONENTS program_options)

add_library(kdlab_main OBJECT cli/main.cpp cli/command.cpp)
target_link_libraries(kdlab_main PUBLIC kdlab::datasets Boost::program_options)
target_compile_definitions(kdlab_main PRIVATE KDLAB_VERSION="${PROJECT_VERSION}")

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(kdlab ${commands})
set_target_properties(kdlab PROPERTIES UNITY_BUILD_BATCH_SIZE 5)
target_link_libraries(kdlab PRIVATE kdlab_main kdlab::download kdlab::predict kdlab::reports)

# Loading libtorch takes longer than most commands do, so those that need a model run in a second executable.
if(KDLAB_TORCH)
  file(GLOB worker_commands CONFIGURE_DEPENDS worker/*.cpp)
  add_executable(kdlab-worker ${worker_commands})
  target_link_libraries(kdlab-worker PRIVATE kdlab_main kdlab::pipeline kdlab::predict kdlab::reports)
  add_subdirectory(benchmark)
endif()

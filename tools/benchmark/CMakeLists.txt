# kdlab's side of tools/bench.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kdlab-benchmark ${sources})
target_link_libraries(kdlab-benchmark PRIVATE kdlab_main kdlab::training)

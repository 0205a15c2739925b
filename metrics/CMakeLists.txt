kdlab_library(metrics kdlab::datasets)

# Eigen is slow to compile and, unoptimised, slow to run, so the one file that uses it stands apart.
find_package(Eigen3 REQUIRED)
target_link_libraries(kdlab_metrics PRIVATE $<BUILD_LOCAL_INTERFACE:Eigen3::Eigen>)
set_source_files_properties(bootstrap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)

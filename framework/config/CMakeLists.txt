find_package(tomlplusplus REQUIRED GLOBAL)
kdlab_library(config kdlab::datasets tomlplusplus::tomlplusplus)
target_compile_definitions(kdlab_config PUBLIC TOML_HEADER_ONLY=0)
set_source_files_properties(toml_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

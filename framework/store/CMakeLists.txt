find_package(SQLiteCpp REQUIRED GLOBAL)
kdlab_library(store kdlab::download kdlab::metrics SQLiteCpp)
target_compile_definitions(kdlab_store PRIVATE KDLAB_VERSION="${PROJECT_VERSION}")

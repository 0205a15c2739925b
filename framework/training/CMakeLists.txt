find_package(indicators REQUIRED)
kdlab_library(training kdlab::models kdlab::store)
target_link_libraries(kdlab_training PRIVATE indicators::indicators)

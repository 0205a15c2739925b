kdlab_library(training kdlab::labellers kdlab::store)

kdlab_library(launch kdlab::store)

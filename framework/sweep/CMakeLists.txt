kdlab_library(sweep kdlab::store)

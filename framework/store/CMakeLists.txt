kdlab_library(store kdlab::config kdlab::metrics)

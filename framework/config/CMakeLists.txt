kdlab_library(config kdlab::datasets)

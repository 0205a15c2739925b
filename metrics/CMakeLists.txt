kdlab_library(metrics kdlab::datasets)

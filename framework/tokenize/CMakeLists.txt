kdlab_library(tokenize kdlab::datasets)

kdlab_library(labellers kdlab::encoder kdlab::tokenize kdlab::config kdlab::metrics)

kdlab_library(labellers kdlab::encoder kdlab::tokenize kdlab::download kdlab::metrics)

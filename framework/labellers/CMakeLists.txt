kdlab_library(labellers kdlab::encoder kdlab::tokenize kdlab::store)

kdlab_library(models kdlab::encoder kdlab::tokenize kdlab::store)

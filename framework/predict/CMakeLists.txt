kdlab_library(predict kdlab::store kdlab::download)

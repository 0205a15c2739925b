kdlab_library(sweep kdlab::store kdlab::download)

kdlab_library(reports kdlab::sweep)

kdlab_library(sweep kdlab::launch)

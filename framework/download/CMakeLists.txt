kdlab_library(download kdlab::config)

kdlab_library(encoder kdlab::kernels kdlab::config)

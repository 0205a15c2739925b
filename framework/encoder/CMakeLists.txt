kdlab_library(encoder kdlab::kernels kdlab::datasets)

kdlab_library(kernels)

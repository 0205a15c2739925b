kdlab_library(pipeline kdlab::training kdlab::download)

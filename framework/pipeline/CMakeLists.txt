kdlab_library(pipeline kdlab::training kdlab::predict)

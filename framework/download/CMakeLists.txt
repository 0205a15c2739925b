find_package(CURL REQUIRED GLOBAL)
kdlab_library(download kdlab::config CURL::libcurl)

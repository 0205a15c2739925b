find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)
kdlab_library(tokenize kdlab::datasets ${SENTENCEPIECE_LIBRARY})

find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS json)
kdlab_library(tokenize kdlab::datasets ICU::i18n Boost::json ${SENTENCEPIECE_LIBRARY} protobuf::libprotobuf-lite)

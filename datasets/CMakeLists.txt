find_package(ICU REQUIRED COMPONENTS uc i18n GLOBAL)
find_package(OpenSSL REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
kdlab_library(datasets ICU::uc OpenSSL::Crypto nlohmann_json::nlohmann_json)

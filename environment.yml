# Everything kdlab builds and runs with. tools/setup installs it.
name: kdlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libtorch=2.14.1=cpu_mkl*
  - onednn=3.13
  - libhwy=1.4
  - libsentencepiece=0.2.1
  - icu=78
  - eigen=5.0
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - libboost-devel=1.91
  - sqlitecpp=3.3
  - libcurl=8
  - openssl=3
  - indicators=2.3
  - catch2=3.16
  - pkg-config

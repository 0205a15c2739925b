# rattler-build build --recipe tools/recipe --channel conda-forge --output-dir build/conda
context:
  version: 0.2.0

recipe:
  name: kdlab
  version: ${{ version }}

source:
  path: ../..

outputs:
  - package:
      name: kdlab-python
    build:
      noarch: python
      script: python -m pip install --no-deps --no-build-isolation ./tools/python
    requirements:
      host: [python, pip, flit-core]
      run: [python >=3.10]

  - package:
      name: kdlab
    build:
      script:
        - cmake -S . -B work -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
          -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DKDLAB_TESTS=OFF
        - cmake --build work --parallel "$CPU_COUNT" --target kdlab kdlab-worker
        - cmake --install work
    # The versions are those of environment.yml.
    requirements:
      build:
        - gcc_linux-64 15.*
        - gxx_linux-64 15.*
        - sysroot_linux-64 2.34.*
        - cmake 4.4.*
        - ninja 1.13.*
      host:
        - libtorch ==2.14.1 cpu_mkl*
        - onednn 3.13.*
        - libhwy 1.4.*
        - libsentencepiece 0.2.1.*
        - libprotobuf
        - icu 78.*
        - eigen 5.0.*
        - tomlplusplus 3.3.*
        - nlohmann_json 3.12.*
        - libboost-devel 1.91.*
        - sqlitecpp 3.3.*
        - libcurl 8.*
        - openssl 3.*
        - indicators 2.3.*
      run:
        - libtorch ==2.14.1 cpu_mkl*
        - libsentencepiece 0.2.1.*
        - sqlitecpp 3.3.*
        - kdlab-python ==${{ version }}
        - nlohmann_json 3.12.* # for find_package(kdlab)
    tests:
      - script:
          - kdlab run smoke
          - kdlab report
          - python -c 'import kdlab; print(kdlab.load("smoke").annotate(["Asthma affects the lungs."]))'

about:
  summary: Experiments and evaluation for entity and relation extraction
  license: MIT
  license_file: LICENSE

# libFuzzer comes with clang. tools/fuzz installs this, apart from what building needs.
name: kdlab-fuzz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22
  - compiler-rt=22

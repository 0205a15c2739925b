# The linters. tools/lint installs them, apart from what building needs.
name: kdlab-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22
  - clang-tools=22
  - clang=22 # for its own headers, which clang-tidy needs
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3

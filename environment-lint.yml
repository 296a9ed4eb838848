# The linters, kept apart so that a first build does not wait for them.
name: tondo-lint
channels:
  - conda-forge
dependencies:
  - clang-22  # for its built-in headers
  - clang-format=22
  - clang-tools=22
  - mypy=2.3
  - ruff=0.16
  - shellcheck=0.11

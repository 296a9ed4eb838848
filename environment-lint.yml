# The linters, kept apart so that a first build does not wait for them.
name: tondo-lint
channels:
  - conda-forge
dependencies:
  - clang-format=22
  - clang-tools=22
  - mypy=2.3
  - ruff=0.16
  - shellcheck=0.11

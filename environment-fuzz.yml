# The compiler and runtime for the fuzzers. The libraries come from environment.yml.
name: tondo-fuzz
channels:
  - conda-forge
dependencies:
  - clangxx=22
  - compiler-rt=22

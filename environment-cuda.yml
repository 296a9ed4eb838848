# nvcc, for CI on a machine that has none.
name: tondo-cuda
channels:
  - conda-forge
dependencies:
  - cuda-nvcc=13

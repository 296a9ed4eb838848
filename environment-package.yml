# What making a package needs beside the build's environment.
name: tondo-package
channels:
  - conda-forge
dependencies:
  - patchelf=0.17
  - python=3.13  # to check the wheel with a later Python than built it

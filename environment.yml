# The compiler and every library that a build and its tests need.
name: tondo
channels:
  - conda-forge
dependencies:
  - gxx_linux-64=15
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1.13
  - ccache=4
  - xsimd=14.2
  - tbb-devel=2023.1
  - simdjson=4.6
  - simdutf=8.2
  - draco=1.5.7
  - meshoptimizer=1.0
  - libjpeg-turbo=3
  - libdeflate=1
  - isa-l=2.32
  - libwebp-base=1.6
  - openexr=3.4
  - embree=4.4
  - openimagedenoise=2.5
  - cli11=2.7
  - tomlplusplus=3.3
  - glslang=16
  - spirv-headers=1.4
  - llvmdev=22
  - giflib=6
  - assimp=6
  - libzip=1
  - sdl3=3.4
  - python=3.12
  - nanobind=2
  - numpy=2
  - distributed=2026
  # For the tests alone.
  - gtest=1.18
  - libpng=1.6
  - zlib=1.3
  - pytest
  - trimesh=5
  - pillow=12

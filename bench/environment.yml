# What the benchmarks need beside tondo: Mesa's llvmpipe, reached through EGL without a display.
name: tondo-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip  # for Mitsuba, which conda-forge lacks
  - numpy=2
  - scipy=1
  - pillow=12
  - imagemagick=7
  - librsvg=2
  - trimesh=5
  - moderngl=5
  - mesalib=26
  - mesa-llvmpipe=26
  # moderngl opens libEGL.so and libGL.so, the names without a version.
  - libegl-devel
  - libgl-devel
  - libopengl

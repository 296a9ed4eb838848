# It needs nothing but nvcc and tondo's headers, so it is also a project by itself.
cmake_minimum_required(VERSION 3.22)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
endif()
project(tondo_cuda LANGUAGES CUDA)

add_library(tondo_cuda MODULE module.cu plain.cu)
target_include_directories(tondo_cuda PRIVATE ../.. ../../../include)
target_compile_options(tondo_cuda PRIVATE -std=c++20 -O3 --use_fast_math --expt-relaxed-constexpr)
set_target_properties(tondo_cuda PROPERTIES OUTPUT_NAME tondo-cuda CUDA_VISIBILITY_PRESET hidden UNITY_BUILD OFF)

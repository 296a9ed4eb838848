find_package(glslang 16 REQUIRED)
find_package(SPIRV-Headers REQUIRED)
# LLVM's package file asks for every library that its static parts need, and only the shared library is used.
find_path(LLVM_INCLUDE_DIR llvm-c/LLJIT.h PATH_SUFFIXES llvm-22 REQUIRED)
find_library(LLVM_LIBRARY LLVM-22 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tondo_shader_compiler MODULE ${sources})
target_link_libraries(tondo_shader_compiler PRIVATE tondo_base glslang::glslang glslang::glslang-default-resource-limits
                                                    SPIRV-Headers::SPIRV-Headers ${LLVM_LIBRARY})
target_include_directories(tondo_shader_compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIR})
target_compile_definitions(tondo_shader_compiler PRIVATE TONDO_ISA="${TONDO_ISA}" SPV_ENABLE_UTILITY_CODE)
# Its time is spent in LLVM, so it is built for the speed of the build.
target_compile_options(tondo_shader_compiler PRIVATE -Og)
# glslang has no run-time type information for that check to use.
target_compile_options(tondo_shader_compiler PRIVATE -fno-sanitize=vptr)
target_link_options(tondo_shader_compiler PRIVATE LINKER:--no-undefined)
set_target_properties(tondo_shader_compiler PROPERTIES OUTPUT_NAME tondo-glsl-${PROJECT_VERSION})
# One unit reads the headers once, as a precompiled header would. Tools that cannot use one need a command a file.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_target_properties(tondo_shader_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

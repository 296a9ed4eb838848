find_package(xsimd 14 REQUIRED)
find_package(TBB REQUIRED)
find_package(simdjson REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(JPEG REQUIRED)
find_package(libdeflate REQUIRED)
find_package(WebP REQUIRED)
find_package(OpenEXR 3.4 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(assimp 6 REQUIRED GLOBAL)
find_path(LIBZIP_INCLUDE_DIR zipconf.h REQUIRED)
find_package(embree 4.4 REQUIRED GLOBAL)
find_package(OpenImageDenoise 2.3 REQUIRED GLOBAL)

# Each folder is a library that links only the folders before it.
function(tondo_add_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/glsl/compiler/")
  add_library(tondo_${name} STATIC ${sources})
  target_link_libraries(tondo_${name} PUBLIC ${ARGN})
  set(folders ${folders} tondo_${name} PARENT_SCOPE)
endfunction()

tondo_add_folder(base TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(tondo_base PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(tondo_base PUBLIC -march=${TONDO_ISA} -fno-math-errno -fno-trapping-math
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -fno-tree-ter --param=sra-max-scalarization-size-Ospeed=8192>)
tondo_add_folder(math tondo_base xsimd)
tondo_add_folder(image tondo_math JPEG::JPEG libdeflate::libdeflate_shared WebP::webp OpenEXR::OpenEXRCore)
tondo_add_folder(scene tondo_math)
tondo_add_folder(formats tondo_scene tondo_image simdjson::simdjson draco::draco meshoptimizer::meshoptimizer)
# These two are loaded only when they are used.
target_link_libraries(tondo_formats PRIVATE $<COMPILE_ONLY:assimp::assimp>)
target_include_directories(tondo_formats SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})
target_compile_definitions(tondo_formats PRIVATE TONDO_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>"
                                                 TONDO_LIBZIP_LIBRARY="libzip.so.5")
tondo_add_folder(shading tondo_image)
tondo_add_folder(glsl tondo_shading ${CMAKE_DL_LIBS})
add_subdirectory(glsl/compiler)
add_dependencies(tondo_glsl tondo_shader_compiler)
set_property(SOURCE glsl/compile.cpp PROPERTY COMPILE_DEFINITIONS
             TONDO_COMPILER_FILE="$<TARGET_FILE_NAME:tondo_shader_compiler>")
tondo_add_folder(prepare tondo_shading tondo_glsl tondo_scene)
tondo_add_folder(raster tondo_prepare)
tondo_add_folder(pipeline tondo_raster)
tondo_add_folder(realtime tondo_raster)
tondo_add_folder(trace tondo_prepare)
# These two are loaded only when they are used.
target_link_libraries(tondo_trace PUBLIC $<COMPILE_ONLY:embree> $<COMPILE_ONLY:OpenImageDenoise>)
target_compile_definitions(tondo_trace PUBLIC TONDO_EMBREE_LIBRARY="$<TARGET_SONAME_FILE_NAME:embree>"
                                              TONDO_OIDN_LIBRARY="$<TARGET_SONAME_FILE_NAME:OpenImageDenoise>")
tondo_add_folder(render tondo_pipeline tondo_realtime tondo_trace tondo_formats tomlplusplus::tomlplusplus)
tondo_add_folder(jobs tondo_render)

# Reading these is most of the time that a file takes to compile.
target_precompile_headers(tondo_math PRIVATE <algorithm> <filesystem> <format> <functional> <map> <optional> <span>
                                             <variant> <xsimd/xsimd.hpp>)
foreach(folder IN LISTS folders)
  if(NOT folder MATCHES "base|math" AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${folder} REUSE_FROM tondo_math)
  endif()
endforeach()

add_library(tondo SHARED)
add_library(tondo::tondo ALIAS tondo)
foreach(folder IN LISTS folders)
  target_sources(tondo PRIVATE $<TARGET_OBJECTS:${folder}>)
endforeach()
target_link_libraries(tondo PRIVATE tondo_jobs)
target_include_directories(tondo PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(tondo PUBLIC cxx_std_20)
# A program needs only what the public headers declare, so its linker need not find the libraries behind them.
target_link_options(tondo INTERFACE LINKER:--allow-shlib-undefined)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(tondo PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic-functions)
set_target_properties(tondo PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINK_DEPENDS ${exports})

find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(xsimd REQUIRED)
find_package(OpenEXR REQUIRED)
include(GoogleTest)

# One executable a folder, which sees that folder of src/ and those before it.
function(tondo_add_tests name library)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(test_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(test_${name} PRIVATE TONDO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(test_${name} PRIVATE -Og)
  target_link_libraries(test_${name} PRIVATE ${library} xsimd GTest::gmock GTest::gtest_main PNG::PNG)
  if(name STREQUAL "base")
    target_precompile_headers(test_base PRIVATE <filesystem> <format> <gmock/gmock.h> <xsimd/xsimd.hpp>)
  elseif(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(test_${name} REUSE_FROM test_base)
  endif()
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT TONDO_CACHE=)
endfunction()

foreach(folder base math image scene formats glsl raster pipeline render jobs)
  tondo_add_tests(${folder} tondo_${folder})
endforeach()
tondo_add_tests(shading tondo_prepare)
tondo_add_tests(realtime tondo_render)
tondo_add_tests(trace tondo_render)
# The card's stages, compiled for the processor.
add_library(host_device MODULE gpu/host/module.cpp)
target_link_libraries(host_device PRIVATE tondo_gpu)
tondo_add_tests(gpu tondo_render)
add_dependencies(test_gpu host_device)
target_compile_definitions(test_gpu PRIVATE TONDO_HOST_DEVICE="$<TARGET_FILE:host_device>")
tondo_add_tests(shaders tondo_render)
tondo_add_tests(figures tondo_jobs)
target_link_libraries(test_image PRIVATE OpenEXR::OpenEXR)
tondo_add_tests(cli tondo_jobs)
add_dependencies(test_cli tondo_cli)
target_compile_definitions(test_cli PRIVATE TONDO_EXECUTABLE="$<TARGET_FILE:tondo_cli>")

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME Install.CopiesTheFiles COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME Install.TheProgramRuns COMMAND ${prefix}/${CMAKE_INSTALL_BINDIR}/tondo --version)
add_test(NAME Install.TheProgramFindsItsShaderCompiler
         COMMAND ${prefix}/${CMAKE_INSTALL_BINDIR}/tondo render ${PROJECT_SOURCE_DIR}/examples/gallery.toml --size 32x16
                 --fragment ${PROJECT_SOURCE_DIR}/examples/shaders/lit.frag -o ${prefix}/lit.png)
add_test(NAME Install.AProjectFindsAndUsesTheLibrary
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/install consumer
                 --build-generator ${CMAKE_GENERATOR}
                 --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                 --test-command consumer)
set_tests_properties(Install.CopiesTheFiles PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(Install.TheProgramRuns Install.TheProgramFindsItsShaderCompiler
                     Install.AProjectFindsAndUsesTheLibrary PROPERTIES FIXTURES_REQUIRED installed ENVIRONMENT TONDO_CACHE=)

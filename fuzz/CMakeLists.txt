# libFuzzer targets for the parsers, under AddressSanitizer and UndefinedBehaviorSanitizer. scripts/fuzz runs them.
cmake_minimum_required(VERSION 3.27)
project(tondo_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(TONDO_ISA x86-64-v2 CACHE STRING "")
add_compile_options(-O1 -gline-tables-only -ffunction-sections -D_GLIBCXX_ASSERTIONS -Wno-unknown-warning-option
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined LINKER:--gc-sections)
add_subdirectory(.. tondo EXCLUDE_FROM_ALL)

function(tondo_add_fuzzer name library)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_include_directories(fuzz_${name} PRIVATE ../tests)
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(name containers gltf obj off ply stl three_mf)
  tondo_add_fuzzer(${name} tondo_formats)
endforeach()
tondo_add_fuzzer(images tondo_image)
# Single files, which spares building the renderer.
set(parsers render/bearings render/cameras render/framing render/shaders/values render/option_table render/options render/values render/views render/words
            jobs/output_template trace/light_paths)
list(TRANSFORM parsers REPLACE ".+" "../src/\\0.cpp")
tondo_add_fuzzer(text tondo_formats ${parsers})
set_target_properties(fuzz_text PROPERTIES UNITY_BUILD OFF)

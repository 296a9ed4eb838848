# The Python package. It is a part of tondo's build, or on its own builds against an installed tondo, for any Python.
cmake_minimum_required(VERSION 3.27)
if(NOT TARGET tondo::tondo)
  project(tondo_python LANGUAGES CXX)
  find_package(tondo REQUIRED)
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind 2.9 CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

set(package ${CMAKE_CURRENT_BINARY_DIR}/tondo)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_compile_options(-Wno-shadow) # for nanobind's own sources
nanobind_add_module(tondo_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN tondo ${sources})
set_target_properties(tondo_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(tondo_python PRIVATE tondo::tondo)
target_compile_definitions(tondo_python PRIVATE TONDO_VERSION="${tondo_VERSION}")

# With links to the sources, the folder above the package can go on Python's path.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tondo tondo/*.py tondo/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tondo/${module} ${package}/${module} SYMBOLIC)
endforeach()
add_custom_command(TARGET tondo_python POST_BUILD VERBATIM
                   COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py $<TARGET_FILE:tondo_python>
                           ${NB_DIR}/stubgen.py)

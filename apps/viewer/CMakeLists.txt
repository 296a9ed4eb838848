# A program of its own, which `tondo view` starts, so that nothing else needs a display's libraries.
find_package(SDL3 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tondo_viewer ${sources})
set_target_properties(tondo_viewer PROPERTIES OUTPUT_NAME tondo-view)
target_link_libraries(tondo_viewer PRIVATE tondo::tondo SDL3::SDL3 Threads::Threads)
target_compile_options(tondo_viewer PRIVATE -Og) # Its time is spent in the library.

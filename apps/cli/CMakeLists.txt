find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tondo_cli ${sources})
set_target_properties(tondo_cli PROPERTIES OUTPUT_NAME tondo)
target_link_libraries(tondo_cli PRIVATE tondo::tondo CLI11::CLI11)
target_compile_options(tondo_cli PRIVATE -Og) # CLI11 is slow to optimise, and runs once.
target_compile_definitions(tondo_cli PRIVATE TONDO_VERSION="${PROJECT_VERSION}")

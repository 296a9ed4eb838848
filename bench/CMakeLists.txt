add_executable(tondo_replay EXCLUDE_FROM_ALL replay.cpp)
target_link_libraries(tondo_replay PRIVATE tondo::tondo)
target_compile_options(tondo_replay PRIVATE -O1)

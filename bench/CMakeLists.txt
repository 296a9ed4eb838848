add_executable(tondo_replay EXCLUDE_FROM_ALL replay.cpp)
target_link_libraries(tondo_replay PRIVATE tondo::tondo)
target_compile_options(tondo_replay PRIVATE -O1)

add_executable(tondo_serial_share EXCLUDE_FROM_ALL serial_share.cpp)
target_link_libraries(tondo_serial_share PRIVATE tondo_jobs)

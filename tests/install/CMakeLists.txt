# A project of a user's, built against an installed tondo.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(tondo 0.1 REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE tondo::tondo)

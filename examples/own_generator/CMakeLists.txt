cmake_minimum_required(VERSION 4.4)
project(own_generator LANGUAGES C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(blindspot 0.1 REQUIRED)
add_executable(own_generator main.cpp)
target_link_libraries(own_generator PRIVATE blindspot::pipeline)

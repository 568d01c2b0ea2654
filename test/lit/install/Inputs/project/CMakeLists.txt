cmake_minimum_required(VERSION 3.16)
project(Separate CXX)
find_package(Falx 0.1 REQUIRED)

add_library(squares STATIC squares.cpp)
target_precompile_headers(squares PRIVATE <sycl/sycl.hpp>)
add_sycl_to_target(TARGET squares SOURCES squares.cpp)

add_executable(app main.cpp)
target_link_libraries(app PRIVATE squares)

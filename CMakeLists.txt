cmake_minimum_required(VERSION 3.25)

# The plugin must match the Clang that loads it, and that Clang builds the device library.
if(FALX_CONDA)
  include(cmake/Conda.cmake)
elseif(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()
project(Falx VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "SYCL 2020 as a Clang plugin")

option(FALX_BUILD_TESTS "Build the unit tests and configure lit" ON)
option(FALX_ASSERTIONS "Check invariants, and verify the IR that the compiler makes" ${FALX_BUILD_TESTS})
option(FALX_WARNINGS_AS_ERRORS "Build with -Werror" OFF)

include(cmake/BuildSettings.cmake)

add_subdirectory(runtime)
add_subdirectory(device-compiler)
add_subdirectory(integration-header-gen)
add_subdirectory(clang-plugin)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(FALX_BUILD_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test/lit)
endif()

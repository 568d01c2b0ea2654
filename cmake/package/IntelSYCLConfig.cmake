# find_package(IntelSYCL), for a project whose compiler is the icpx or clang++ of PREFIX/dpcpp/bin.

get_filename_component(SYCL_PACKAGE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
get_filename_component(compiler "${CMAKE_CXX_COMPILER}" REALPATH)
get_filename_component(ours "${SYCL_PACKAGE_DIR}/bin/icpx" REALPATH)
if(NOT compiler STREQUAL ours)
  set(IntelSYCL_FOUND FALSE)
  set(IntelSYCL_NOT_FOUND_MESSAGE
      "Falx is not this project's compiler; pass -DCMAKE_CXX_COMPILER=${SYCL_PACKAGE_DIR}/bin/icpx")
  return()
endif()

set(SYCL_COMPILER "${CMAKE_CXX_COMPILER}")
set(SYCL_INCLUDE_DIR "${SYCL_PACKAGE_DIR}/include")
set(SYCL_INCLUDE_SYCL_DIR "${SYCL_INCLUDE_DIR}/sycl")
set(SYCL_LIBRARY_DIR "${SYCL_PACKAGE_DIR}/lib")
set(SYCL_LIBRARY "${SYCL_LIBRARY_DIR}/libsycl.so")
set(SYCL_FLAGS -fsycl)
set(SYCL_CXX_FLAGS -fsycl)
set(SYCL_LINK_FLAGS -fsycl)
set(SYCL_LANGUAGE_VERSION 202012)
set(SYCL_IMPLEMENTATION_ID "${CMAKE_CXX_COMPILER_ID}")

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  set_target_properties(IntelSYCL::SYCL_CXX PROPERTIES
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-fsycl>"
    INTERFACE_LINK_OPTIONS -fsycl)
endif()

# add_sycl_to_target(TARGET name [SOURCES ...]), or add_sycl_to_target(name)
#
# With SOURCES, only those files get -fsycl.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET SOURCES)
  if(NOT given_TARGET)
    set(given_TARGET "${ARGV0}")
  endif()
  if(NOT TARGET "${given_TARGET}")
    message(FATAL_ERROR "After add_executable or add_library, call "
                        "add_sycl_to_target(TARGET name [SOURCES ...])")
  endif()
  if(given_SOURCES)
    set_property(SOURCE ${given_SOURCES} APPEND PROPERTY COMPILE_OPTIONS -fsycl)
  else()
    set_property(TARGET ${given_TARGET} APPEND PROPERTY COMPILE_OPTIONS
                 "$<$<COMPILE_LANGUAGE:CXX>:-fsycl>")
  endif()
  set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_OPTIONS -fsycl)
  # The scanner that CMake runs from version 3.28 bypasses falx++.
  set_property(TARGET ${given_TARGET} PROPERTY CXX_SCAN_FOR_MODULES OFF)
endfunction()

# find_package(Falx) gives add_sycl_to_target, Falx::runtime and Falx_COMPILER.

get_filename_component(Falx_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Falx_PREFIX "${Falx_PREFIX}/../../.." ABSOLUTE)
set(Falx_COMPILER "${Falx_PREFIX}/bin/falx++")

set(FALX_OFFLOAD_ARCH "" CACHE STRING "Targets to build ahead of time, such as gfx942;gfx1100")
option(FALX_CHECK "Build SYCL targets with --falx-check" OFF)

if(NOT TARGET Falx::runtime)
  add_library(Falx::runtime SHARED IMPORTED)
  # CMake would leave out an include folder that the compiler has already, and clangd needs it.
  set_target_properties(Falx::runtime PROPERTIES
    IMPORTED_LOCATION "${Falx_PREFIX}/lib/libfalx.so.1"
    IMPORTED_SONAME libfalx.so.1
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-isystem${Falx_PREFIX}/include>"
    FALX_PREFIX "${Falx_PREFIX}")
  # A build from conda-forge needs its own C++ library, and the project's compiler may have an older.
  if(EXISTS "${Falx_PREFIX}/lib/libstdc++.so")
    set_property(TARGET Falx::runtime PROPERTY INTERFACE_LINK_DIRECTORIES "${Falx_PREFIX}/lib")
  endif()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.25)

# add_sycl_to_target(TARGET name [SOURCES ...] [OPTIONS flag...])
#
# Compiles all the target's C++ with falx++, whatever the project's compiler, and links the runtime.
# SOURCES is accepted because other SYCL implementations take it.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET "SOURCES;OPTIONS")
  if(NOT TARGET "${given_TARGET}" OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "After add_executable or add_library, call "
                        "add_sycl_to_target(TARGET name [SOURCES ...] [OPTIONS flag...])")
  endif()
  set(flags ${FALX_OFFLOAD_ARCH})
  list(TRANSFORM flags PREPEND --offload-arch=)
  if(FALX_CHECK)
    list(APPEND flags --falx-check)
  endif()
  list(APPEND flags ${given_OPTIONS})

  # A launcher's words stay out of compile_commands.json, where clangd would not know these flags.
  get_target_property(prefix Falx::runtime FALX_PREFIX)
  get_property(launcher TARGET ${given_TARGET} PROPERTY CXX_COMPILER_LAUNCHER)
  if(NOT "--instead-of" IN_LIST launcher)
    list(PREPEND launcher sh "${prefix}/lib/cmake/Falx/launch.sh")
    list(APPEND launcher "${prefix}/bin/falx++" --instead-of)
  endif()
  if(flags)
    list(INSERT launcher -1 ${flags})
  endif()
  set_property(TARGET ${given_TARGET} PROPERTY CXX_COMPILER_LAUNCHER ${launcher})
  # Makefiles rebuild when definitions change, but not when a launcher does.
  string(MD5 digest "${flags}")
  target_compile_definitions(${given_TARGET} PRIVATE FALX_FLAGS_${digest})

  # The scanner that CMake runs from version 3.28 bypasses falx++.
  set_property(TARGET ${given_TARGET} PROPERTY CXX_SCAN_FOR_MODULES OFF)

  # Either form of target_link_libraries would forbid the project the other.
  set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_LIBRARIES Falx::runtime)
  set_property(TARGET ${given_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Falx::runtime)
endfunction()

cmake_policy(POP)

# Settings and helpers that every part of Falx shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT FALX_ASSERTIONS AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  add_compile_definitions(NDEBUG)
endif()

find_program(FALX_CCACHE ccache)
if(FALX_CCACHE)
  # Without these two, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${FALX_CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

add_compile_options(-Wall -Wextra $<$<BOOL:${FALX_WARNINGS_AS_ERRORS}>:-Werror>)
add_link_options(-fuse-ld=lld)

# The build tree has the shape of an installation, so tools find their parts by relative path.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# Internal headers are included by their path from the root.
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
add_compile_definitions(FALX_VERSION="${PROJECT_VERSION}")

find_package(Threads REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# Link this to use LLVM. Such code spends its time inside LLVM, so -O1 only shortens the build.
add_library(falx-llvm INTERFACE)
target_include_directories(falx-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(falx-llvm INTERFACE -O1)
target_link_libraries(falx-llvm INTERFACE LLVM)

# Sets `variable` to the C++ sources directly inside the given folders.
function(falx_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The runtime library. It links no LLVM: the JIT and the drivers are opened when they are needed.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /backends/cpu/fallback/)

# Unit tests link these objects, so that they can reach what the library hides.
add_library(falx-runtime OBJECT ${sources})
target_link_libraries(falx-runtime PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(falx-runtime PRIVATE <algorithm> <atomic> <chrono> <condition_variable>
  <deque> <functional> <list> <map> <memory> <mutex> <string> <thread> <variant> <vector>)

# The disk cache's key covers the LLVM that the compile worker loads.
set_property(SOURCE programs/jit/Jit.cpp PROPERTY COMPILE_DEFINITIONS
  FALX_LLVM_LIBRARY="${LLVM_LIBRARY_DIR}/$<TARGET_SONAME_FILE_NAME:LLVM>"
  FALX_RPATH_COMES_FIRST=$<BOOL:${FALX_CONDA}>)

add_library(falx SHARED)
target_link_libraries(falx PRIVATE falx-runtime)
# Threads and the exit hook run this code until the process ends, so it is never unloaded.
target_link_options(falx PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-Bsymbolic LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(falx PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION 1
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The CPU back end opens this where glibc is older than 2.35.
add_library(falx-mvec MODULE backends/cpu/fallback/VectorMaths.cpp)
target_compile_options(falx-mvec PRIVATE -fno-builtin -fno-unroll-loops)
target_link_options(falx-mvec PRIVATE LINKER:--as-needed LINKER:--no-undefined)
add_dependencies(falx falx-mvec)

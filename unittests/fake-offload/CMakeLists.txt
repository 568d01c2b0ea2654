# A stand-in for libLLVMOffload.so with its AMD plugin, built on the fake HIP library.
# conda-forge has no liboffload, and so no header to build this against.
if(NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/../include/offload/OffloadAPI.h)
  return()
endif()

add_library(fake-offload SHARED FakeOffload.cpp)
target_include_directories(fake-offload SYSTEM PRIVATE ${LLVM_TOOLS_BINARY_DIR}/../include)
target_link_libraries(fake-offload PRIVATE fake-hip6)
set_target_properties(fake-offload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests/lib)

add_dependencies(backend-tests fake-offload)

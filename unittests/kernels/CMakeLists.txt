# Real code for tests that have no plugin.
add_library(falx-test-kernels STATIC TestKernels.cpp)
target_link_libraries(falx-test-kernels PRIVATE falx-compiler falx-llvm)
add_dependencies(falx-test-kernels falx-compile-worker)

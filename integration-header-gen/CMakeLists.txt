add_library(falx-header-gen STATIC Header.cpp)
target_link_libraries(falx-header-gen PRIVATE falx-llvm)

# For tests and for work on the generator. It is not installed.
add_executable(falx-integration-header tool/Main.cpp)
target_link_libraries(falx-integration-header PRIVATE falx-header-gen falx-llvm)

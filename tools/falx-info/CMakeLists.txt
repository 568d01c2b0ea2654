add_executable(falx-info Describe.cpp Main.cpp SelfTest.cpp)
target_link_libraries(falx-info PRIVATE falx)
set_source_files_properties(SelfTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "FALX_LLVM_VERSION=\"${LLVM_PACKAGE_VERSION}\";FALX_BUILD_SYSROOT=\"${CMAKE_SYSROOT}\"")

# --self-test compiles this when it runs, and so tests the compiler too.
configure_file(self-test.cpp ${PROJECT_BINARY_DIR}/share/falx/self-test.cpp COPYONLY)
install(FILES self-test.cpp DESTINATION share/falx)

falx_sources(sources .)
add_executable(falx++ ${sources})
target_compile_definitions(falx++ PRIVATE FALX_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")
target_include_directories(falx++ SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# It starts for every compile and link, and loading shared libraries would be most of its time.
target_link_libraries(falx++ PRIVATE $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_link_options(falx++ PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
# ccache knows a compiler by this file's date, which must therefore follow the plugin's.
set_property(TARGET falx++ PROPERTY LINK_DEPENDS $<TARGET_FILE:falx-plugin>)
add_dependencies(falx++ falx-plugin falx)

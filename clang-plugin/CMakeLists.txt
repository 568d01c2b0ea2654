find_library(FALX_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

falx_sources(sources . host passes language targets check describe emit)
add_library(falx-plugin MODULE ${sources})
target_compile_definitions(falx-plugin PRIVATE FALX_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(falx-plugin PRIVATE falx-compiler falx-header-gen falx-llvm
                      ${FALX_CLANG_LIBRARY})
target_precompile_headers(falx-plugin PRIVATE <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h>
  <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)
add_dependencies(falx-plugin falx-compile-worker)
target_link_options(falx-plugin PRIVATE LINKER:-z,defs)

configure_file(falx.cfg ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/falx.cfg COPYONLY)

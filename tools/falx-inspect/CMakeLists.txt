falx_sources(sources .)
add_executable(falx-inspect ${sources})
# It reads images with the runtime's own reader, which libfalx.so does not export.
target_link_libraries(falx-inspect PRIVATE falx-runtime falx-compiler falx-llvm)
target_link_options(falx-inspect PRIVATE LINKER:--gc-sections)
add_dependencies(falx-inspect falx-compile-worker)

# A stand-in for libamdhip64.so, once as HIP 6 and once as HIP 5. See docs/internals/backends.md.
falx_sources(sources .)
list(FILTER sources EXCLUDE REGEX Version.cpp$)
add_library(fake-hip-objects OBJECT ${sources})
target_link_libraries(fake-hip-objects PRIVATE falx-llvm)

foreach(major 5 6)
  add_library(fake-hip${major} SHARED Version.cpp)
  target_compile_definitions(fake-hip${major} PRIVATE FAKE_HIP_MAJOR=${major})
  target_link_libraries(fake-hip${major} PRIVATE fake-hip-objects falx-llvm Threads::Threads)
  target_link_options(fake-hip${major} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(fake-hip${major} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests/lib)
  add_dependencies(unittests fake-hip${major})
endforeach()

# The mock back end and the fixture. Linking this also links the runtime's objects.
falx_sources(sources .)
add_library(falx-test-support STATIC ${sources})
target_compile_options(falx-test-support PRIVATE -O0)
target_link_libraries(falx-test-support
  PUBLIC GTest::gmock Threads::Threads ${CMAKE_DL_LIBS}
  INTERFACE $<TARGET_OBJECTS:falx-runtime>)
add_dependencies(falx-test-support falx-runtime)
target_precompile_headers(falx-test-support PRIVATE <gmock/gmock.h>)

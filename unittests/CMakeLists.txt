find_package(GTest REQUIRED CONFIG)

add_custom_target(unittests)

# support/MockIntegrationHeader.h takes the place of sycl/detail/kernel_table.hpp.
add_compile_definitions(FALX_KERNEL_TABLE)

# Adds the test program build/unittests/bin/NAME from the sources of the current folder.
# Further arguments are libraries to link.
function(falx_add_unittest name)
  falx_sources(sources .)
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests/bin)
  add_dependencies(unittests ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

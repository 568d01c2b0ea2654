# The scheduler's and the CPU pool's tests again, with them and the runtime under ThreadSanitizer.

# These tests share none of this code between threads. Its plain objects keep the build short.
set(plain "/(backends/(gpu|offload|cpu/check)|programs/(jit|images)|graphs|interop)/")
get_target_property(runtime_sources falx-runtime SOURCES)
get_target_property(standard_headers falx-runtime PRECOMPILE_HEADERS)
list(FILTER runtime_sources EXCLUDE REGEX ${plain})
add_library(falx-runtime-tsan OBJECT ${runtime_sources})
target_precompile_headers(falx-runtime-tsan PRIVATE ${standard_headers})

# Of an inline function the linker keeps the first copy, which must be an instrumented one.
falx_add_unittest(thread-sanitizer-tests Threads::Threads ${CMAKE_DL_LIBS}
  $<TARGET_OBJECTS:falx-runtime-tsan> "$<FILTER:$<TARGET_OBJECTS:falx-runtime>,INCLUDE,${plain}>")
add_dependencies(thread-sanitizer-tests falx-runtime falx-runtime-tsan)
falx_sources(tests ../scheduler ../support)
target_sources(thread-sanitizer-tests PRIVATE ${tests} ../backends/PoolTest.cpp)
target_precompile_headers(thread-sanitizer-tests PRIVATE ../scheduler/SchedulerTest.h)
target_link_options(thread-sanitizer-tests PRIVATE -fsanitize=thread)

foreach(target falx-runtime-tsan thread-sanitizer-tests)
  target_compile_options(${target} PRIVATE -O0 -gline-tables-only -fsanitize=thread)
  # scripts/lint reads these sources once, with their usual flags.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

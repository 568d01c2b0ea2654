# The readers are compiled again, with coverage and sanitizers.
set(readers programs/images/Digest.cpp programs/images/ImageReader.cpp
  programs/images/Targets.cpp programs/jit/DiskCache.cpp
  support/Fork.cpp support/Text.cpp support/Watch.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/runtime/)
set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

add_executable(fuzz-images FuzzImages.cpp ${readers})
target_compile_definitions(fuzz-images PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz-images PRIVATE -O0 ${sanitize})
target_link_options(fuzz-images PRIVATE ${sanitize})
set_target_properties(fuzz-images PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(unittests fuzz-images)

find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)

add_subdirectory(library)

falx_sources(sources . amd cpu cpu/common cpu/finish cpu/group cpu/item cpu/plan cpu/vectorise
             gpu matrix nvidia)
add_library(falx-compiler SHARED ${sources} $<TARGET_OBJECTS:falx-device-library>)
target_link_libraries(falx-compiler PRIVATE falx-llvm lldELF)
target_precompile_headers(falx-compiler PRIVATE <llvm/Analysis/ValueTracking.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/Target/TargetMachine.h>)
target_link_options(falx-compiler PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections
                    LINKER:-z,defs)

# The plugin, the runtime and the tools start this to compile for a target. It lies beside the
# libraries, which is where they look for it.
add_executable(falx-compile-worker worker/Main.cpp)
target_link_libraries(falx-compile-worker PRIVATE falx-compiler falx-llvm)
set_target_properties(falx-compile-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# For tests and for work on the compiler. It is not installed.
add_executable(falx-device-compile tool/Main.cpp)
target_link_libraries(falx-device-compile PRIVATE falx-compiler falx-llvm)

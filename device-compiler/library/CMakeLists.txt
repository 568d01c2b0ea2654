# Builds the device library as bitcode in the dialect of kernel IR, and embeds it.

# Device code sees the host's standard headers, as the device pass does.
list(TRANSFORM CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -isystem OUTPUT_VARIABLE host_headers)
set(device_flags
    --target=amdgcn-amd-amdhsa -nogpulib -nostdinc ${host_headers} -D__x86_64__ -D_GNU_SOURCE
    -Xclang -mcode-object-version=none -fatomic-fine-grained-memory -fatomic-remote-memory
    -std=c++20 -O2 -fno-exceptions -fno-rtti -fno-vectorize -fno-slp-vectorize
    -fno-math-errno -ffp-contract=off
    -Wall -Wextra $<$<BOOL:${FALX_WARNINGS_AS_ERRORS}>:-Werror>
    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/runtime/include)
# As in the device pass, an argument may be uninitialised: a shuffle ignores most lanes' values.
list(APPEND device_flags -Xclang -no-enable-noundef-analysis)
# The flags are in a file so that scripts/lint can read them too. It needs some Instructions.h.
list(APPEND device_flags -idirafter${CMAKE_CURRENT_SOURCE_DIR}/cpu)
file(GENERATE OUTPUT flags CONTENT "\"$<JOIN:$<FILTER:${device_flags},INCLUDE,.>,\" \">\"")

# Makes `name`.bc from every source in the given folders. The folder `name` gives the maths its
# Instructions.h.
function(falx_device_library name)
  falx_sources(sources ${ARGN})
  foreach(source ${sources})
    cmake_path(GET source STEM stem)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.bc)
    # Only maths is sure to call nothing that a whole group must reach together.
    set(convergence -fconvergent-functions)
    if(source MATCHES "/(maths|cpu|libm)/[^/]+$")
      set(convergence -fno-convergent-functions)
    endif()
    add_custom_command(
      OUTPUT ${part}
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ @flags ${convergence}
              -iquote ${CMAKE_CURRENT_SOURCE_DIR}/${name} -MD -MF ${part}.d
              -c -emit-llvm ${source} -o ${part}
      DEPENDS ${source} ${CMAKE_CURRENT_BINARY_DIR}/flags
      DEPFILE ${part}.d
      VERBATIM)
    list(APPEND parts ${part})
  endforeach()
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${name}.bc
    DEPENDS ${parts}
    VERBATIM)
endfunction()

falx_device_library(common common)
falx_device_library(libm libm)
falx_device_library(cpu maths cpu)
falx_device_library(amd maths gpu amd)
falx_device_library(nvidia maths gpu nvidia)

set(bitcode common.bc libm.bc cpu.bc amd.bc nvidia.bc)
list(TRANSFORM bitcode PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
add_library(falx-device-library OBJECT Embedded.cpp ${bitcode})
set_source_files_properties(Embedded.cpp PROPERTIES OBJECT_DEPENDS "${bitcode}")
# ccache does not see the files that #embed reads.
set_target_properties(falx-device-library PROPERTIES CXX_COMPILER_LAUNCHER "")
target_compile_options(falx-device-library PRIVATE -Wno-c23-extensions
                       --embed-dir=${CMAKE_CURRENT_BINARY_DIR})

# Builds the device library as bitcode in the dialect of kernel IR, and embeds it.

# Device code sees the host's standard headers, as the device pass does.
list(TRANSFORM CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -isystem OUTPUT_VARIABLE host_headers)
set(device_flags
    --target=amdgcn-amd-amdhsa -nogpulib -nostdinc ${host_headers} -D__x86_64__
    -Xclang -mcode-object-version=none -fatomic-fine-grained-memory -fatomic-remote-memory
    -std=c++20 -O2 -fno-exceptions -fno-rtti -fno-vectorize -fno-slp-vectorize
    -fconvergent-functions -fno-math-errno
    -Wall -Wextra $<$<BOOL:${FALX_WARNINGS_AS_ERRORS}>:-Werror>
    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/runtime/include)
# The flags are in a file so that scripts/lint can read them too.
file(GENERATE OUTPUT flags CONTENT "\"$<JOIN:$<FILTER:${device_flags},INCLUDE,.>,\" \">\"")

# Makes `name`.bc from every source in the given folders.
function(falx_device_library name)
  falx_sources(sources ${ARGN})
  foreach(source ${sources})
    cmake_path(GET source STEM stem)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.bc)
    add_custom_command(
      OUTPUT ${part}
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ @flags -MD -MF ${part}.d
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
falx_device_library(cpu maths)
falx_device_library(amd maths gpu amd)
falx_device_library(nvidia maths gpu nvidia)

# Both GPUs take their maths from libclc's NVPTX build, which is plain IR with no target intrinsics.
# It has 5 MB of overloads, of which only these scalar ones are kept.
find_file(FALX_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc REQUIRED)
set(maths acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fdim
    fmod frexp hypot ilogb lgamma lgamma_r log log10 log1p log2 logb modf nextafter pow
    remainder remquo sin sinh tan tanh)
list(JOIN maths | maths)
add_custom_command(
  OUTPUT libclc.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-extract --recursive --keep-const-init
          "--rfunc=^_Z[0-9]+(${maths})[fd]+(i|P[fdi])?$" ${FALX_LIBCLC} -o libclc.bc
  DEPENDS ${FALX_LIBCLC}
  VERBATIM)

set(bitcode common.bc cpu.bc amd.bc nvidia.bc libclc.bc)
list(TRANSFORM bitcode PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
add_library(falx-device-library OBJECT Embedded.cpp ${bitcode})
set_source_files_properties(Embedded.cpp PROPERTIES OBJECT_DEPENDS "${bitcode}")
# ccache does not see the files that #embed reads.
set_target_properties(falx-device-library PROPERTIES CXX_COMPILER_LAUNCHER "")
target_compile_options(falx-device-library PRIVATE -Wno-c23-extensions
                       --embed-dir=${CMAKE_CURRENT_BINARY_DIR})

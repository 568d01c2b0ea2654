// Kernels keep subnormal numbers, as info::device::single_fp_config and its kin say.
// RUN: rm -rf %t && %falx -O2 --offload-arch=gfx90a,gfx1100,sm_90 --falx-save-images=%t -c %s -o %t.o
// RUN: llvm-objdump -D -j .rodata %t/*gfx90a* | FileCheck %s --check-prefix=AMD
// RUN: llvm-objdump -D -j .rodata %t/*gfx1100* | FileCheck %s --check-prefix=AMD
// RUN: cat %t/*sm_90* | FileCheck %s --check-prefix=PTX --implicit-check-not=.ftz
#include <sycl/sycl.hpp>

// AMD: .amdhsa_float_denorm_mode_32 3
// AMD: .amdhsa_float_denorm_mode_16_64 3
// PTX-DAG: mul.rn.f32
// PTX-DAG: div.rn.f32
void scale(sycl::queue &q, float *values) {
  q.single_task([=] { values[0] = values[0] * values[1] / values[2]; });
}

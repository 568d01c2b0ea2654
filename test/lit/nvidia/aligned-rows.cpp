// A kernel that walks along the rows of a tile reads them 16 bytes at a time where their width
// allows, and still serves any other width.
// RUN: %device_pass %s > %t.ll
// RUN: falx-device-compile %t.ll --kind=nd_range --offload-arch=sm_89 | FileCheck %s
// RUN: falx-device-compile %t.ll --kind=nd_range --offload-arch=gfx942 | llvm-objdump -d - \
// RUN:   | FileCheck %s --check-prefix=AMD
#include "bare_kernel.hpp"

// CHECK-LABEL: .entry _ZTS4rows(
// CHECK-DAG: ld.shared.v4.b32
// CHECK-DAG: ld.shared.b32
// AMD: ds_read_b128
class rows;
// CHECK-LABEL: .entry _ZTS7columns(
// CHECK-NOT: bra
class columns;

void run(float *out, std::size_t width, int passes) {
  const auto tile = [=](std::size_t row, std::size_t column) {
    return static_cast<float *>(__falx_local_memory())[row * width + column];
  };
  kernel<rows>([=] {
    float sum = 0;
    for (int pass = 0; pass < passes; ++pass) {
      for (int k = 0; k < 8; ++k)
        sum += tile(__falx_local_id(0), k);
      __falx_barrier(team::work_group);
    }
    out[item()] = sum;
  });
  kernel<columns>([=] { out[item()] = tile(item(), __falx_local_id(0)); });
}

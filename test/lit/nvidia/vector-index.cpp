// The optimiser picks a vector's element before the test that makes its index valid. A GPU does
// that in local memory, so the index must still be masked.
// RUN: %device_pass %s > %t.ll
// RUN: falx-device-compile %t.ll --offload-arch=sm_90 | FileCheck %s
#include "bare_kernel.hpp"

using four_words = unsigned __attribute__((vector_size(16)));

// CHECK:     sub.s32 {{.*}}, 3, %r
// CHECK-NOT: ld.b32
// CHECK:     and.b{{32|64}} {{.*}}, 3;
// CHECK:     ld.b32
class pick;
void run(unsigned *data) {
  kernel<pick>([=] {
    four_words table = {1, 2, 3, unsigned(item())};
    unsigned picked = 0;
    if (const unsigned at = data[item()] % 7; at < 4) {
      table[at] = unsigned(item());
      picked = table[3 - at];
    }
    data[item()] = picked;
  });
}

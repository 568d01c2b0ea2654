// A struct is copied 16 bytes at a time if it is so aligned, with all its loads first.
// RUN: %device_pass %s | falx-device-compile - --kind=nd_range --offload-arch=sm_90 \
// RUN:   | grep -a 'entry\|ld.global\|st.global' | FileCheck %s
#include "bare_kernel.hpp"

struct alignas(16) eight {
  int values[8];
};
struct three {
  int x, y, z;
};

class aligned;
class odd;
void run(const eight *from, eight *to, const three *points, three *copies) {
  // CHECK-LABEL: aligned
  // CHECK-COUNT-2: ld.global.v{{4.b32|2.b64}}
  // CHECK-COUNT-2: st.global.v{{4.b32|2.b64}}
  kernel<aligned>([=] { to[item()] = from[item()]; });

  // CHECK-LABEL: odd
  // CHECK-COUNT-3: ld.global.b32
  // CHECK-COUNT-3: st.global.b32
  kernel<odd>([=] { copies[item()] = points[item()]; });
}

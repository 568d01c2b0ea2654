// A loop over a specialization constant is unrolled, for the given value or else the default.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range --offload-arch=gfx942
// DEFINE: %{check} = llvm-objdump -d - | FileCheck %s --implicit-check-not=s_cbranch \
// DEFINE:   --implicit-check-not=v_sqrt_f32 --check-prefix

// RUN: %{compile} | %{check}=DEFAULT
// DEFAULT-COUNT-2: v_sqrt_f32
// RUN: %{compile} --constant=steps=05000000 | %{check}=GIVEN
// GIVEN-COUNT-5: v_sqrt_f32

// RUN: %{compile} --packed | llvm-strings | FileCheck %s --check-prefix=FACTS
// FACTS: _ZTS5roots 2 64

// RUN: not %{compile} --constant=steps=05 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: the specialization constant 'steps' has 4 bytes, but was given a value of 1
#include "bare_kernel.hpp"

constexpr int default_steps = 2;

class roots;
void run(float *data) {
  kernel<roots>([=] {
    int steps;
    __falx_specialization_constant("steps", &steps, &default_steps, sizeof steps);
    for (int step = 0; step < steps; ++step)
      data[item()] = __falx_native_f32(native_function::sqrt, data[item()]);
  });
}

// What a GPU kernel lists as its inputs, and what each kind of assumption gains.
// An assumption is a kind, an offset, a size and a value: see format/Assumptions.h.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range
// DEFINE: %{ptx} = %{compile} --offload-arch=sm_90
// DEFINE: %{check} = FileCheck %s --check-prefix
#include "bare_kernel.hpp"

struct quad {
  float x, y, z, w;
};

class copies;
class crowded;
class rough;
class relaxed;
class halves;
class counts;
class sums;
void run(quad *from, quad *to, volatile int *data, float *real, int unused, int divisor) {
  // The shape of the launch, the integer and the two pointers, but not what the kernel ignores.
  // RUN: %{ptx} --only=_ZTS6copies --packed | llvm-strings | %{check}=INPUTS
  // INPUTS: _ZTS6copies 0 0 0 1 0 0 3 0 0 4 20 4 5 0 8 5 8 8 8 0 0 6 0 8 6 8 8{{$}}
  // RUN: %{ptx} --only=_ZTS6copies | %{check}=GENERAL --implicit-check-not=ld.global.v
  // GENERAL: div.{{[su]}}32
  // RUN: %{ptx} --only=_ZTS6copies --assume=0,0,0,128,3,0,0,1,4,20,4,8,5,0,8,1,5,8,8,1 \
  // RUN:   | %{check}=FOLDED --implicit-check-not=div.
  // FOLDED: ld.global.v{{[24]}}
  // FOLDED: st.global.v{{[24]}}
  kernel<copies>([from, to, unused, divisor] {
    (void)unused;
    const quad read = from[int(item()) / divisor];
    to[item()] = {read.x + 1, read.y + 1, read.z + 1, read.w + 1};
  });

  // A group of 256 has four times the registers of one of 1,024.
  // DEFINE: %{notes} = %{compile} --offload-arch=gfx942 --only=_ZTS7crowded
  // RUN: %{notes} | llvm-readelf --notes - | %{check}=SPILLS
  // SPILLS: .vgpr_spill_count: {{[1-9]}}
  // RUN: %{notes} --assume=0,0,0,256 | llvm-readelf --notes - | %{check}=FITS
  // FITS: .max_flat_workgroup_size: 256
  // FITS: .private_segment_fixed_size: 0
  // RUN: %{ptx} --only=_ZTS7crowded --assume=0,0,0,1024 | grep '.maxntid 1024'
  kernel<crowded>([data] {
    constexpr int count = 160;
    volatile int *const own = data + count * item();
    int held[count];
#pragma unroll
    for (int i = 0; i < count; ++i)
      held[i] = own[i];
#pragma unroll
    for (int i = 0; i < count; ++i)
      own[i] = held[i];
  });

  // The GPU must still do the approximation, and fuse a product whose factors are known.
  // RUN: %{compile} --offload-arch=gfx942 --only=_ZTS5rough --assume=4,8,4,7 | llvm-objdump -d - \
  // RUN:   | %{check}=SAME --implicit-check-not=v_cvt --implicit-check-not=v_add_f32
  // SAME-DAG: v_rcp_f32
  // SAME-DAG: v_fma
  // RUN: %{ptx} --only=_ZTS5rough --assume=4,8,4,7 | %{check}=SAME-PTX
  // SAME-PTX: {{x?or}}.b32 [[HIDDEN:%r[0-9]+]],
  // SAME-PTX: rcp.approx{{.*}}, [[HIDDEN]];
  // SAME-PTX: fma.rn.f32
  kernel<rough>([real, divisor] {
#pragma clang fp contract(on)
    real[0] = __falx_native_f32(native_function::recip, divisor);
    real[1] = float(divisor) * 0.1f + real[2];
  });

  // Regrouping is settled before any value is known. The loop is still unrolled.
  // RUN: %{compile} --offload-arch=sm_89 --only=_ZTS7relaxed --assume=4,8,4,4 \
  // RUN:   | %{check}=SETTLED --implicit-check-not=bra
  // SETTLED-COUNT-4: fma.rn.f32
  kernel<relaxed>([real, divisor] {
#pragma clang fp reassociate(on) contract(fast)
    float sum = real[0];
    for (int i = 0; i < divisor; ++i) {
      const float product = real[1] * real[2];
      sum = sum * sum + product;
    }
    real[0] = sum;
  });

  // A launch that leaves the GPU half empty gets longer loops.
  // RUN: %{ptx} --only=_ZTS4sums --assume=4,8,4,4096,8,0,0,1 | grep -a ld.global | count 8
  // RUN: %{ptx} --only=_ZTS4sums --assume=4,8,4,4096,8,0,0,0 | grep -a ld.global | count 64
  kernel<sums>([real, divisor] {
    float sum = 0;
    for (int i = 0; i < divisor; ++i)
      sum += real[i * 1024 + item()];
    real[item()] = sum;
  });

  // 0x40000000 is 2.
  // RUN: %{ptx} --only=_ZTS6halves --assume=4,8,4,0x40000000 | %{check}=FLOAT --implicit-check-not=div.
  // FLOAT: mul.rn.f32 {{.*}} 0f3F000000
  kernel<halves>([real, by = real[0]] { real[item()] /= by; });

  // An atomic on the GPU's own memory needs no loop.
  // DEFINE: %{counts} = %{compile} --offload-arch=gfx942 --only=_ZTS6counts
  // RUN: %{counts} --packed | llvm-strings | grep '_ZTS6counts .* 7 0 8$'
  // RUN: %{counts} | llvm-objdump -d - | grep atomic_cmpswap
  // RUN: %{counts} --assume=7,0,8,1 | llvm-objdump -d - | grep global_atomic_smax
  kernel<counts>(
      [count = const_cast<int *>(data)] { __atomic_fetch_max(count, item(), __ATOMIC_RELAXED); });
}

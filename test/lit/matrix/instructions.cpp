// Each target multiplies each type with the instruction that it has, or else with none.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range -o %t.out --offload-arch
// DEFINE: %{amd} = llvm-objdump -d %t.out | FileCheck %s --implicit-check-not=v_mfma \
// DEFINE:   --implicit-check-not=v_wmma --implicit-check-not=scratch_ --check-prefixes
// DEFINE: %{nvidia} = FileCheck %s --implicit-check-not=mma.sync < %t.out --check-prefixes
// RUN: %{compile}=gfx908 && %{amd}=CHECK,MFMA16,GFX908
// RUN: %{compile}=gfx90a && %{amd}=CHECK,MFMA16,GFX90A
// RUN: %{compile}=gfx942 && %{amd}=CHECK,GFX942
// RUN: %{compile}=gfx950 && %{amd}=CHECK,GFX950
// RUN: %{compile}=gfx1100 && %{amd}=CHECK,RDNA
// RUN: %{compile}=gfx1201 && %{amd}=CHECK,RDNA
// RUN: %{compile}=gfx1030 && %{amd}=CHECK
// RUN: %{compile}=sm_70 && %{nvidia}=CHECK
// RUN: %{compile}=sm_75 && %{nvidia}=CHECK,SM75
// RUN: %if ptxas %{ tr -d '\0' < %t.out | ptxas -O1 -arch=sm_75 - -o %t.cubin %}
// RUN: %{compile}=sm_80 && %{nvidia}=CHECK,SM80
// RUN: %if ptxas %{ tr -d '\0' < %t.out | ptxas -O1 -arch=sm_80 - -o %t.cubin %}
#include "bare_kernel.hpp"

#include <sycl/detail/matrix_kind.hpp>

using type = matrix_element;

template <typename Name, type OfA, type OfB, type Sum, unsigned K> void multiply(char *data) {
  kernel<Name>([=] {
    constexpr unsigned A = matrix_kind{OfA, OfA, matrix_use::a, false, 16, K}.pack();
    constexpr unsigned B = matrix_kind{OfB, OfB, matrix_use::b, true, K, 16}.pack();
    constexpr unsigned C = matrix_kind{Sum, Sum, matrix_use::accumulator, false, 16, 16}.pack();
    double a[128], b[128], c[32];
    __falx_matrix_load(A, false, a, data, 64);
    __falx_matrix_load(B, true, b, data + 8192, 64);
    __falx_matrix_load(C, false, c, data + 16384, 16);
    __falx_matrix_mad(C, A, B, C, c, a, b, c);
    __falx_matrix_store(C, false, c, data, 16);
  });
}

// CHECK-LABEL: half16{{>:|\(}}
// MFMA16: v_mfma_f32_16x16x16f16
// GFX942: v_mfma_f32_16x16x16_f16
// GFX950: v_mfma_f32_16x16x16_f16
// RDNA: v_wmma_f32_16x16x16_f16
// SM75-COUNT-4: mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32
// SM80-COUNT-2: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
template void multiply<class half16, type::fp16, type::fp16, type::fp32, 16>(char *);

// CHECK-LABEL: half32{{>:|\(}}
// MFMA16-COUNT-2: v_mfma_f32_16x16x16f16
// GFX942-COUNT-2: v_mfma_f32_16x16x16_f16
// GFX950: v_mfma_f32_16x16x32_f16
// RDNA-COUNT-2: v_wmma_f32_16x16x16_f16
// SM75-COUNT-8: mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32
// SM80-COUNT-4: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
template void multiply<class half32, type::fp16, type::fp16, type::fp32, 32>(char *);

// CHECK-LABEL: bfloat32{{>:|\(}}
// GFX908-COUNT-4: v_mfma_f32_16x16x8bf16
// GFX90A-COUNT-2: v_mfma_f32_16x16x16bf16_1k
// GFX942-COUNT-2: v_mfma_f32_16x16x16_bf16
// GFX950: v_mfma_f32_16x16x32_bf16
// RDNA-COUNT-2: v_wmma_f32_16x16x16_bf16
// SM80-COUNT-4: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
template void multiply<class bfloat32, type::bf16, type::bf16, type::fp32, 32>(char *);

// CHECK-LABEL: signed64{{>:|\(}}
// MFMA16-COUNT-4: v_mfma_i32_16x16x16i8
// GFX942-COUNT-2: v_mfma_i32_16x16x32_i8
// GFX950: v_mfma_i32_16x16x64_i8
// RDNA-COUNT-4: v_wmma_i32_16x16x16_iu8 {{.*}} neg_lo:[1,1,0]
// SM75-COUNT-16: mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32
// SM80-COUNT-4: mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32
template void multiply<class signed64, type::sint8, type::sint8, type::sint32, 64>(char *);

// CHECK-LABEL: mixed16{{>:|\(}}
// RDNA: v_wmma_i32_16x16x16_iu8 {{.*}} neg_lo:[0,1,0]
// SM75-COUNT-4: mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32
// SM80-COUNT-2: mma.sync.aligned.m16n8k16.row.col.s32.u8.s8.s32
template void multiply<class mixed16, type::uint8, type::sint8, type::sint32, 16>(char *);

// CHECK-LABEL: tensor8{{>:|\(}}
// MFMA16-COUNT-2: v_mfma_f32_16x16x4f32
// GFX942: v_mfma_f32_16x16x8_xf32
// GFX950-COUNT-2: v_mfma_f32_16x16x4_f32
// SM80-COUNT-2: mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32
template void multiply<class tensor8, type::tf32, type::tf32, type::fp32, 8>(char *);

// CHECK-LABEL: float4{{>:|\(}}
// MFMA16: v_mfma_f32_16x16x4f32
// GFX942: v_mfma_f32_16x16x4_f32
// GFX950: v_mfma_f32_16x16x4_f32
template void multiply<class float4, type::fp32, type::fp32, type::fp32, 4>(char *);

// CHECK-LABEL: double4{{>:|\(}}
// GFX90A: v_mfma_f64_16x16x4f64
// GFX942: v_mfma_f64_16x16x4_f64
// GFX950: v_mfma_f64_16x16x4_f64
// SM80-COUNT-4: mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64
template void multiply<class double4, type::fp64, type::fp64, type::fp64, 4>(char *);

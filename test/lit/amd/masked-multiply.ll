; LLVM 22.1 would drop both masks.
; RUN: falx-device-compile %s --offload-arch=gfx942 | llvm-objdump -d - | FileCheck %s
; CHECK-COUNT-2: v_and_b32{{.*}}0xffffff
; CHECK: v_mad_u64_u32
target triple = "amdgcn-amd-amdhsa"

declare i64 @__falx_global_id(i32)

define amdgpu_kernel void @masked(ptr %data) {
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr [3 x i64], ptr %data, i64 %id
  %all = load volatile <3 x i64>, ptr %at, align 8
  %a = extractelement <3 x i64> %all, i32 0
  %b = extractelement <3 x i64> %all, i32 1
  %c = extractelement <3 x i64> %all, i32 2
  %x = and i64 %a, 16777215
  %y = and i64 %b, 16777215
  %product = mul i64 %x, %y
  %sum = add i64 %product, %c
  store i64 %sum, ptr %at
  ret void
}

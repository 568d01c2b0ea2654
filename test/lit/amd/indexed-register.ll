; On gfx10, LLVM 22.1 merges a shift by 16 into the instruction that reads a register by its index.
; The GPU has no such form, and the code generator crashes.
; RUN: falx-device-compile %s --offload-arch=gfx1030 | llvm-objdump -d - | FileCheck %s
; CHECK: v_movrels_b32_e32
target triple = "amdgcn-amd-amdhsa"

declare i64 @__falx_global_id(i32)

define amdgpu_kernel void @pick(ptr %data) {
  %id = call i64 @__falx_global_id(i32 0)
  %index = load i32, ptr %data
  %own = getelementptr <16 x i32>, ptr %data, i64 %id
  %all = load volatile <16 x i32>, ptr %own
  %picked = extractelement <16 x i32> %all, i32 %index
  %shifted = shl i32 %picked, 16
  store i32 %shifted, ptr %own
  ret void
}

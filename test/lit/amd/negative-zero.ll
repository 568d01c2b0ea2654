; LLVM 22.1 would round a product to half with a multiply-add of +0, which turns -0 into +0.
; RUN: falx-device-compile %s --offload-arch=gfx942 | llvm-objdump -d - | FileCheck %s
; RUN: falx-device-compile %s --offload-arch=gfx1100 | llvm-objdump -d - | FileCheck %s
; RUN: falx-device-compile %s --offload-arch=gfx1201 | llvm-objdump -d - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

declare i64 @__falx_global_id(i32)

; CHECK-LABEL: <products>:
; CHECK-NOT: v_fma_mix
; CHECK: s_endpgm
define amdgpu_kernel void @products(ptr %data) {
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %a = load volatile float, ptr %at
  %b = load volatile float, ptr %at
  %product = fmul float %a, %b
  %rounded = fptrunc float %product to half
  store volatile half %rounded, ptr %at

  %pair = load volatile <2 x float>, ptr %at
  %products = fmul <2 x float> %pair, <float 3.0, float 5.0>
  %both = fptrunc <2 x float> %products to <2 x half>
  store volatile <2 x half> %both, ptr %at

  ; This product appears only during code generation.
  %quotient = fdiv afn float %a, %b
  %rough = fptrunc float %quotient to half
  store volatile half %rough, ptr %at
  ret void
}

; The product is the same in every lane, and so are its users.
; CHECK-LABEL: <uniform>:
; CHECK-NOT: v_fma_mix
; CHECK: s_endpgm
define amdgpu_kernel void @uniform(ptr %data) {
  %a = load float, ptr %data
  %product = fmul float %a, 3.0
  %rounded = fptrunc float %product to half
  store half %rounded, ptr %data
  ret void
}

; A real multiply-add still takes one instruction.
; CHECK-LABEL: <sum>:
; CHECK: v_fma_mixlo_f16
define amdgpu_kernel void @sum(ptr %data) {
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %a = load volatile float, ptr %at
  %b = load volatile float, ptr %at
  %sum = call float @llvm.fma.f32(float %a, float %a, float %b)
  %rounded = fptrunc float %sum to half
  store volatile half %rounded, ptr %at
  ret void
}

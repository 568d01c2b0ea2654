; An instruction that the target lacks is refused at its line. For another AMD GPU, that is a fatal
; error in LLVM.
; RUN: falx-device-compile %s --offload-arch=gfx942 -o %t
; RUN: not falx-device-compile %s --offload-arch=gfx1030 2>&1 | FileCheck %s --check-prefix=FATAL
; RUN: not falx-device-compile %s --offload-arch=sm_90 2>&1 | FileCheck %s -DARCH=sm_90
; RUN: not falx-device-compile %s --offload-arch=x86-64 2>&1 | FileCheck %s -DARCH=x86-64
; FATAL: app.cpp:7:3: cannot compile for gfx1030: it has no instruction for llvm.amdgcn.mfma.f32.4x4x1f32;
; CHECK: app.cpp:7:3: the kernel 'multiply' calls llvm.amdgcn.mfma.f32.4x4x1f32, which [[ARCH]] does not have
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @multiply(ptr %data) {
  %sum = load <4 x float>, ptr %data
  %more = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 2.0, <4 x float> %sum, i32 0, i32 0, i32 0), !falx.place !0
  store <4 x float> %more, ptr %data
  ret void
}

!0 = !{!"app.cpp:7:3"}

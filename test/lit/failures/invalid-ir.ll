; Test builds verify the IR before each pipeline. A fatal error while kernel IR is made, which is not
; in the compile worker, is an ordinary error too.
; RUN: not falx-device-compile %s 2>&1 | FileCheck %s
; CHECK: made invalid IR before
; CHECK: error: the device compiler crashed while it inlined device code
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @early(ptr %data) {
  store i32 %late, ptr %data
  %late = load i32, ptr %data
  ret void
}

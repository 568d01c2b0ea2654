; The optimiser may pick a vector's element before the test that makes its index valid. A GPU does
; the picking in memory, so the index must be masked although it seems to be below four.
; RUN: falx-device-compile %s --kind=single_task --offload-arch=sm_90 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: and.b{{32|64}} {{.*}}, 3;
; CHECK: ld.{{.*}}b32
define amdgpu_kernel void @pick(ptr %data) {
  %table = load <4 x i32>, ptr %data, align 16
  %place = getelementptr i32, ptr %data, i64 4
  %at = load i32, ptr %place, align 4
  %index = sub nuw nsw i32 3, %at
  %element = extractelement <4 x i32> %table, i32 %index
  %valid = icmp ult i32 %at, 4
  %picked = select i1 %valid, i32 %element, i32 0
  store i32 %picked, ptr %place, align 4
  ret void
}

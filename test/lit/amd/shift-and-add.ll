; LLVM 22.1 picks a scalar instruction to index a 32-bit pointer, whether or not the lanes agree. If
; several more follow from it, it then gives every lane the first lane's address.
; RUN: for gpu in gfx942 gfx1100; do falx-device-compile %s --kind=nd_range --offload-arch=$gpu \
; RUN:   | llvm-objdump -d - | FileCheck %s --implicit-check-not=v_readfirstlane || exit 1; done
; CHECK: v_lshl_add_u32
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @__falx_local_id(i32)

define amdgpu_kernel void @rows(ptr %data) {
  %id = call i32 @__falx_local_id(i32 0)
  %steps = load <8 x i32>, ptr %data
  %start = extractelement <8 x i32> %steps, i32 7
  %local = inttoptr i32 %start to ptr addrspace(3)
  %own = getelementptr i16, ptr addrspace(3) %local, i32 %id
  %out = getelementptr i32, ptr %data, i32 %id
  %step0 = extractelement <8 x i32> %steps, i32 0
  %row0 = getelementptr i16, ptr addrspace(3) %own, i32 %step0
  %address0 = ptrtoint ptr addrspace(3) %row0 to i32
  %mixed0 = xor i32 %address0, %id
  %step1 = extractelement <8 x i32> %steps, i32 1
  %row1 = getelementptr i16, ptr addrspace(3) %own, i32 %step1
  %address1 = ptrtoint ptr addrspace(3) %row1 to i32
  %mixed1 = xor i32 %address1, %mixed0
  %step2 = extractelement <8 x i32> %steps, i32 2
  %row2 = getelementptr i16, ptr addrspace(3) %own, i32 %step2
  %address2 = ptrtoint ptr addrspace(3) %row2 to i32
  %mixed2 = xor i32 %address2, %mixed1
  %step3 = extractelement <8 x i32> %steps, i32 3
  %row3 = getelementptr i16, ptr addrspace(3) %own, i32 %step3
  %address3 = ptrtoint ptr addrspace(3) %row3 to i32
  %mixed3 = xor i32 %address3, %mixed2
  %step4 = extractelement <8 x i32> %steps, i32 4
  %row4 = getelementptr i16, ptr addrspace(3) %own, i32 %step4
  %address4 = ptrtoint ptr addrspace(3) %row4 to i32
  %mixed4 = xor i32 %address4, %mixed3
  store i32 %mixed4, ptr %out
  ret void
}

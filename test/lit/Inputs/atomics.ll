target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @atomics(ptr %data) {
  %1 = atomicrmw add ptr %data, i32 1 syncscope("agent") monotonic
  %at2 = getelementptr i8, ptr %data, i64 64
  %2 = atomicrmw fadd ptr %at2, float 1.0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %at3 = getelementptr i8, ptr %data, i64 128
  %3 = atomicrmw umax ptr %at3, i64 7 seq_cst
  %at4 = getelementptr i8, ptr %data, i64 192
  %4 = atomicrmw sub ptr %at4, i32 %1 syncscope("workgroup") release
  store atomic i32 %4, ptr %data syncscope("singlethread") monotonic, align 4
  ret void
}

!0 = !{}

; Only a kernel that synchronises loses what its types and `restrict` say.
; RUN: %step -passes='falx-cpu<aliasing>' | FileCheck %s

; CHECK-LABEL: @with_barrier(
; CHECK-NEXT: store float 1.000000e+00, ptr %tile, align 4{{$}}
define void @with_barrier(ptr %tile) {
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store float 1.0, ptr %tile, !tbaa !0, !alias.scope !3
  call void @__falx_barrier(i32 0)
  ret void
}

; CHECK-LABEL: @with_release(
; CHECK-NEXT: store float 1.000000e+00, ptr %tile, align 4{{$}}
define void @with_release(ptr %tile, ptr %flag) {
  store float 1.0, ptr %tile, !tbaa !0
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

; CHECK-LABEL: @alone(
; CHECK-NEXT: store {{.*}} !tbaa
define void @alone(ptr %tile) {
  store float 1.0, ptr %tile, !tbaa !0
  ret void
}

declare void @__falx_barrier(i32)

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}

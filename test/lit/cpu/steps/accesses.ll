; A vector access claims no more than is true of all the bytes that it covers.
; RUN: %step -passes='falx-cpu<width=4;vectorise>,sroa,instsimplify' | FileCheck %s
; RUN: %step -passes='falx-cpu<width=4;partial;vectorise>,sroa,instsimplify' \
; RUN:   | FileCheck %s --check-prefix=MASKED
; RUN: %step -passes='falx-cpu<width=4;partial;level=2;vectorise>' \
; RUN:   | FileCheck %s --check-prefix=SSE --implicit-check-not=llvm.masked

; Only the active lanes' addresses need be as aligned as the access says.
; MASKED-LABEL: @over_aligned(
; MASKED:       @llvm.masked.load.v4f32.p0(ptr align 4
; MASKED:       @llvm.masked.store.v4f32.p0({{.*}}, ptr align 4
; SSE-LABEL:    @over_aligned(
; SSE:          load float
define i32 @over_aligned(ptr %argument, i32 %linear) {
  %id = zext i32 %linear to i64
  %own = getelementptr float, ptr %argument, i64 %id
  %data = load float, ptr %own, align 64
  %negated = fneg float %data
  store float %negated, ptr %own, align 64
  ret i32 -1
}

; The two loads cover the integers between the floats as well.
; CHECK-LABEL:   @every_other(
; CHECK-COUNT-2: load <4 x float>, ptr %{{.*}}, align 4{{$}}
; CHECK:         shufflevector {{.*}} <i32 0, i32 2, i32 5, i32 7>
define i32 @every_other(ptr %argument, ptr %local_memory, i32 %linear) {
  %id = zext i32 %linear to i64
  %pair = getelementptr { float, i32 }, ptr %argument, i64 %id
  %data = load float, ptr %pair, align 8, !tbaa !0
  %own = getelementptr float, ptr %local_memory, i64 %id
  store float %data, ptr %own
  ret i32 -1
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}

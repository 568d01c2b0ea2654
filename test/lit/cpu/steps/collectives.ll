; A work-group's reduction is an update of each lane's total, a barrier, and a sum of the totals.
; RUN: %step -passes='falx-cpu<width=4;collectives>,instsimplify' | FileCheck %s

; CHECK:      [[OWN:%.*]] = getelementptr inbounds i32, ptr %after, i64
; CHECK-NEXT: [[OLD:%.*]] = load i32, ptr [[OWN]]
; CHECK-NEXT: [[NEW:%.*]] = add i32 [[OLD]], %linear
; CHECK-NEXT: store i32 [[NEW]], ptr [[OWN]]
; CHECK-NEXT: call void @__falx_barrier(i32 1)
; CHECK-NEXT: load <4 x i32>, ptr %before
; CHECK:      [[TOTAL:%.*]] = extractelement <1 x i32>
; CHECK-NEXT: store i32 [[TOTAL]], ptr %argument
define i32 @item(ptr %argument, i32 %linear) {
  %total = call i32 @__falx_collective_u32(i32 1, i32 0, i32 0, i32 %linear)
  store i32 %total, ptr %argument
  ret i32 -1
}

declare i32 @__falx_collective_u32(i32, i32, i32, i32)

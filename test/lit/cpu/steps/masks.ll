; A mask goes round a loop as wide as the data, and stays as well defined as it was.
; RUN: %step -passes='falx-cpu<masks>' | FileCheck %s

; CHECK:      [[ACTIVE:%.*]] = phi <4 x i32> [ splat (i32 -1), %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK:      [[SMALL:%.*]] = sext <4 x i1> %small to <4 x i32>
; CHECK-NEXT: [[FROZEN:%.*]] = freeze <4 x i32> [[SMALL]]
; CHECK-NEXT: [[NEXT]] = and <4 x i32> [[ACTIVE]], [[FROZEN]]
; CHECK-NEXT: [[USED:%.*]] = icmp slt <4 x i32> [[NEXT]], zeroinitializer
; CHECK-NEXT: bitcast <4 x i1> [[USED]] to i4
define void @item(ptr %data) {
entry:
  br label %loop
loop:
  %active = phi <4 x i1> [ splat (i1 true), %entry ], [ %next, %loop ]
  %values = load volatile <4 x i32>, ptr %data
  %small = icmp ult <4 x i32> %values, splat (i32 9)
  %next = select <4 x i1> %active, <4 x i1> %small, <4 x i1> zeroinitializer
  %bits = bitcast <4 x i1> %next to i4
  %none = icmp eq i4 %bits, 0
  br i1 %none, label %done, label %loop
done:
  ret void
}

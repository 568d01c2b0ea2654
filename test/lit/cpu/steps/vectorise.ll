; RUN: %step -passes='falx-cpu<width=4;vectorise>,sroa,instsimplify' | FileCheck %s

; A branch on data has an unmasked copy for lanes that agree, and a masked one.
; CHECK-LABEL: @branch(
; CHECK:       %[[DATA:.*]] = load <4 x i32>
; CHECK:       icmp slt <4 x i32> %[[DATA]], zeroinitializer
; CHECK-DAG:   store <4 x i32> zeroinitializer
; CHECK-DAG:   call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer
define i32 @branch(ptr %argument, i32 %linear) {
entry:
  %id = zext i32 %linear to i64
  %own = getelementptr i32, ptr %argument, i64 %id
  %data = load i32, ptr %own
  %negative = icmp slt i32 %data, 0
  br i1 %negative, label %clear, label %done
clear:
  store i32 0, ptr %own
  br label %done
done:
  ret i32 -1
}

; Small numbers divide as doubles, which cannot trap. Others divide in a loop over the active lanes.
; CHECK-LABEL: @division(
; CHECK-NOT:   udiv <
; CHECK:       fdiv <4 x double> splat (double 1.000000e+03)
; CHECK-NOT:   udiv <
; CHECK:       @llvm.cttz
; CHECK:       udiv i64 1000,
define i32 @division(ptr %argument, i32 %linear) {
entry:
  %id = zext i32 %linear to i64
  %own = getelementptr i64, ptr %argument, i64 %id
  %divisor = load i64, ptr %own
  %zero = icmp eq i64 %divisor, 0
  br i1 %zero, label %done, label %divide
divide:
  %quotient = udiv i64 1000, %divisor
  br label %done
done:
  %result = phi i64 [ 0, %entry ], [ %quotient, %divide ]
  store i64 %result, ptr %own
  ret i32 -1
}

; The guard of `(id + n) % n` is frozen, since the sum may be poison where nothing uses it.
; CHECK-LABEL: @guard(
; CHECK:       %[[GUARD:.*]] = freeze i1
; CHECK:       br i1 %[[GUARD]]
; CHECK:       store <4 x i8>
define i32 @guard(ptr %argument, i64 %origin0, i64 %group0, i32 %lane) {
  %wide = zext i32 %lane to i64
  %id = add i64 %origin0, %wide
  %column = urem i64 %id, %group0
  %own = getelementptr i8, ptr %argument, i64 %column
  store i8 1, ptr %own
  ret i32 -1
}

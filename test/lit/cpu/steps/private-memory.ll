; RUN: %step -passes='falx-cpu<width=4;private-memory>,instcombine' | FileCheck %s

; Element 3 of the four lanes' arrays lies side by side, after the twelve elements before it.
; CHECK-LABEL: @interleaved(
; CHECK:       %table = alloca [128 x i8], align 64
; CHECK:       [[ROW:%.*]] = getelementptr {{.*}}i8, ptr %table, i64 48
; CHECK:       getelementptr i32, ptr [[ROW]], i64
; CHECK:       load i32, {{.*}} !falx.lanes-own
define i32 @interleaved(ptr %argument) {
  %table = alloca [8 x i32]
  %element = getelementptr i32, ptr %table, i64 3
  store i32 1, ptr %table
  %value = load i32, ptr %element
  store i32 %value, ptr %argument
  ret i32 -1
}

; CHECK-LABEL: @escaping(
; CHECK:       %table = alloca [128 x i8], align 64
; CHECK:       [[LANE:%.*]] = zext i32 %lane to i64
; CHECK:       [[OFFSET:%.*]] = shl {{.*}}i64 [[LANE]], 5
; CHECK:       [[OWN:%.*]] = getelementptr i8, ptr %table, i64 [[OFFSET]]
; CHECK:       store ptr [[OWN]], ptr %argument
define i32 @escaping(ptr %argument) {
  %table = alloca [8 x i32]
  store ptr %table, ptr %argument
  ret i32 -1
}

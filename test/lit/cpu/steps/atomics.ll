; Atomics on local memory and fences within the group become plain code. Other atomics get the
; whole system's scope.
; RUN: %step -passes='falx-cpu<scopes;narrow-atomics;lower-atomics>' | FileCheck %s

; CHECK:      [[OLD:%.*]] = load i32, ptr %local_memory
; CHECK-NEXT: [[NEW:%.*]] = add i32 [[OLD]], 1
; CHECK-NEXT: store i32 [[NEW]], ptr %local_memory
; CHECK-NEXT: atomicrmw add ptr %argument, i32 2 monotonic
; CHECK-NEXT: fence release
define i32 @item(ptr %argument, ptr %local_memory) {
  atomicrmw add ptr %local_memory, i32 1 syncscope("workgroup") monotonic
  fence syncscope("workgroup") release
  atomicrmw add ptr %argument, i32 2 syncscope("workgroup") monotonic
  fence syncscope("agent") release
  ret i32 -1
}

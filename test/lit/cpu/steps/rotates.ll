; The code generator learns the operand from the store, and folds the rotate to a constant.
; RUN: %step -passes='falx-cpu<rotates>' | llc -mtriple=x86_64 -mcpu=x86-64-v3 \
; RUN:   | FileCheck %s --implicit-check-not=4294967295

; CHECK: rotate:
; CHECK: ret
define <8 x i32> @rotate(ptr %scratch) {
  store <8 x i32> splat (i32 1234), ptr %scratch
  %x = load <8 x i32>, ptr %scratch
  %rotated = call <8 x i32> @llvm.fshl(<8 x i32> %x, <8 x i32> %x,
      <8 x i32> <i32 6, i32 0, i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>)
  ret <8 x i32> %rotated
}

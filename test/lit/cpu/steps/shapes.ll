; RUN: %step -passes='falx-cpu<width=16;print-shapes>' -disable-output | FileCheck %s

define i32 @item(ptr %argument, i32 %linear) {
entry:
; CHECK:      n: uniform
; CHECK-NEXT: sub_group: uniform
; CHECK-NEXT: down: stride -1
; CHECK-NEXT: wide: stride 1
; CHECK-NEXT: address: stride 8
; CHECK-NEXT: column: guarded stride 1
; CHECK-NEXT: row: guarded stride 0
; CHECK-NEXT: data: varying
  %n = load i32, ptr %argument
  %sub_group = lshr i32 %linear, 4
  %down = sub i32 %n, %linear
  %wide = zext i32 %linear to i64
  %address = getelementptr double, ptr %argument, i64 %wide
  %column = urem i32 %linear, %n
  %row = udiv i32 %linear, %n
  %data = load i32, ptr %address
  br label %loop

; The lanes in the loop agree on the counter, but they leave with different values of it.
; CHECK-NEXT: counter: uniform
; CHECK-NEXT: next: uniform
; CHECK-NEXT: again: varying
; CHECK-NEXT: last: varying
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %counter, 1
  %again = icmp ult i32 %next, %data
  br i1 %again, label %loop, label %done

done:
  %last = phi i32 [ %next, %loop ]
  ret i32 -1
}

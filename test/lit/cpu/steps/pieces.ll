; A function of 18 blocks is cut if a piece has 2, but not if it has 4. No loop is cut.
; RUN: %step -passes='falx-cpu<pieces=2>' | FileCheck %s
; RUN: %step -passes='falx-cpu<pieces=4>' | FileCheck %s --check-prefix=WHOLE

; WHOLE:     define void @long(
; WHOLE-NOT: define
; CHECK:     define void @long(
; CHECK-NOT:   @work(i32 5)
; CHECK:       call void @long.loop
; CHECK:     define internal void @long.loop
; CHECK:       call void @work(i32 16)
; CHECK-NEXT:  br i1 %again, label %loop16
define void @long(i1 %again) {
entry:
  br label %loop1
loop1:
  call void @work(i32 1)
  br i1 %again, label %loop1, label %loop2
loop2:
  call void @work(i32 2)
  br i1 %again, label %loop2, label %loop3
loop3:
  call void @work(i32 3)
  br i1 %again, label %loop3, label %loop4
loop4:
  call void @work(i32 4)
  br i1 %again, label %loop4, label %loop5
loop5:
  call void @work(i32 5)
  br i1 %again, label %loop5, label %loop6
loop6:
  call void @work(i32 6)
  br i1 %again, label %loop6, label %loop7
loop7:
  call void @work(i32 7)
  br i1 %again, label %loop7, label %loop8
loop8:
  call void @work(i32 8)
  br i1 %again, label %loop8, label %loop9
loop9:
  call void @work(i32 9)
  br i1 %again, label %loop9, label %loop10
loop10:
  call void @work(i32 10)
  br i1 %again, label %loop10, label %loop11
loop11:
  call void @work(i32 11)
  br i1 %again, label %loop11, label %loop12
loop12:
  call void @work(i32 12)
  br i1 %again, label %loop12, label %loop13
loop13:
  call void @work(i32 13)
  br i1 %again, label %loop13, label %loop14
loop14:
  call void @work(i32 14)
  br i1 %again, label %loop14, label %loop15
loop15:
  call void @work(i32 15)
  br i1 %again, label %loop15, label %loop16
loop16:
  call void @work(i32 16)
  br i1 %again, label %loop16, label %done
done:
  ret void
}

declare void @work(i32)

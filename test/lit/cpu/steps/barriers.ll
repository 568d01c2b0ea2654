; A value crosses a barrier by being computed again, shared by the group, or saved by the gang.
; RUN: %step -passes='falx-cpu<width=4;barriers>,instsimplify' | FileCheck %s
; RUN: %step -passes='falx-cpu<width=4;barriers;regions>,instsimplify' \
; RUN:   | FileCheck %s --check-prefix=REGIONS

; CHECK:      switch i32 %resume, label %entry [
; CHECK-NEXT:   i32 1, label %resume
; CHECK:      store i32 %own, ptr %saved
; CHECK:      store i32 %common, ptr %after
; CHECK-NEXT: ret i32 1
; CHECK-DAG:  getelementptr i32, ptr %local_memory, i32 %linear
; CHECK-DAG:  load i32, ptr %saved
; CHECK-DAG:  load i32, ptr %before
; CHECK:      ret i32 -1

; REGIONS-LABEL: i32 @item.0(
; REGIONS-NOT:     {{switch|ret}}
; REGIONS:         ret i32 1
; REGIONS-NEXT:  }
; REGIONS-LABEL: i32 @item.1(
; REGIONS-NOT:     {{switch|ret}}
; REGIONS:         ret i32 -1
; REGIONS-NEXT:  }
define i32 @item(ptr %local_memory, i32 %linear) {
entry:
  %address = getelementptr i32, ptr %local_memory, i32 %linear
  %own = load i32, ptr %address
  %common = load i32, ptr %local_memory
  call void @__falx_barrier(i32 1)
  %sum = add i32 %own, %common
  store i32 %sum, ptr %address
  ret i32 -1
}

declare void @__falx_barrier(i32)

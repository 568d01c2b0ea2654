; Each region gets a loop over the work-items, inside one over the work-groups.
; RUN: %step -passes='falx-cpu<barriers;regions;entry>,sroa,loop-simplify,print<loops>' \
; RUN:   -disable-output 2>&1 | FileCheck %s --check-prefix=REGIONS
; Without regions, the one copy of the body is in loops over rounds, sub-groups, the sub-group's
; own barriers and its work-items.
; RUN: %step -passes='falx-cpu<barriers;entry>,sroa,loop-simplify,print<loops>' \
; RUN:   -disable-output 2>&1 | FileCheck %s --check-prefix=ROUNDS

; REGIONS:     Loop at depth 1
; REGIONS:     Loop at depth 2 {{.*}}%first.i
; REGIONS:     Loop at depth 3 {{.*}}%second.i
; ROUNDS:      Loop at depth 5 {{.*}}%first.i{{.*}}%second.i
define i32 @kernel(ptr %local_memory, i32 %linear) {
entry:
  %leads = icmp eq i32 %linear, 0
  br i1 %leads, label %first, label %meet
first:
  store i32 1, ptr %local_memory
  br label %meet
meet:
  call void @__falx_barrier(i32 1)
  br i1 %leads, label %done, label %second
second:
  store i32 2, ptr %local_memory
  br label %done
done:
  ret i32 -1
}

declare void @__falx_barrier(i32)

; Ids become parameters. A barrier stays, unless the work-item is alone in its team.
; RUN: %step -passes='falx-cpu<body>' | FileCheck %s --check-prefixes=CHECK,GROUP
; RUN: %step -passes='falx-cpu<range;body>' | FileCheck %s --check-prefixes=CHECK,RANGE

; CHECK:      define internal i32 @kernel.item(
; GROUP-NEXT:   [[WITHIN:%.*]] = zext i32 %local0 to i64
; RANGE-NEXT:   [[WITHIN:%.*]] = zext i32 %lane to i64
; CHECK-NEXT:   [[ID:%.*]] = add nuw nsw i64 %origin0, [[WITHIN]]
; CHECK-NEXT:   store i64 [[ID]], ptr %local_memory
; GROUP-NEXT:   call void @__falx_barrier(i32 1)
; CHECK-NEXT:   ret i32 -1
define void @kernel(ptr byref([8 x i8]) %argument) {
  %id = call i64 @__falx_global_id(i32 0)
  %tile = call ptr @__falx_local_memory()
  store i64 %id, ptr %tile
  call void @__falx_barrier(i32 1)
  ret void
}

declare i64 @__falx_global_id(i32)
declare ptr @__falx_local_memory()
declare void @__falx_barrier(i32)

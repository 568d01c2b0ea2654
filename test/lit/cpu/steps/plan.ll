; RUN: %step -passes='falx-cpu<print-plan>' -disable-output | FileCheck %s

; CHECK: consecutive: full 16, partial 16{{$}}
define i32 @consecutive(ptr %argument, i32 %linear) {
  %id = zext i32 %linear to i64
  %own = getelementptr i32, ptr %argument, i64 %id
  store i32 1, ptr %own
  ret i32 -1
}

; CHECK: scattered: full 1{{$}}
define i32 @scattered(ptr %argument, i32 %linear) {
  %id = zext i32 %linear to i64
  %own = getelementptr [9 x i32], ptr %argument, i64 %id
  store i32 1, ptr %own
  ret i32 -1
}

; The rest have a sub-group barrier, so they are vector code unless their lanes could hang.

; CHECK: lock: full 1{{$}}
define i32 @lock(ptr %argument) {
entry:
  call void @__falx_barrier(i32 0)
  br label %spin
spin:
  %old = atomicrmw xchg ptr %argument, i32 1 acquire
  %taken = icmp eq i32 %old, 0
  br i1 %taken, label %held, label %spin
held:
  store atomic i32 0, ptr %argument release, align 4
  ret i32 -1
}

; CHECK: lock_of_one_item: full 16, partial 16{{$}}
define i32 @lock_of_one_item(ptr %argument, i32 %linear) {
entry:
  call void @__falx_barrier(i32 0)
  %leads = icmp eq i32 %linear, 0
  br i1 %leads, label %leader, label %done
leader:
  br label %spin
spin:
  %old = atomicrmw xchg ptr %argument, i32 1 acquire
  %taken = icmp eq i32 %old, 0
  br i1 %taken, label %held, label %spin
held:
  store atomic i32 0, ptr %argument release, align 4
  br label %done
done:
  ret i32 -1
}

; CHECK: retried_update: full 16, partial 16{{$}}
define i32 @retried_update(ptr %argument, i32 %linear) {
entry:
  call void @__falx_barrier(i32 0)
  br label %retry
retry:
  %expected = phi i32 [ 0, %entry ], [ %seen, %retry ]
  %wanted = mul i32 %expected, %linear
  %result = cmpxchg ptr %argument, i32 %expected, i32 %wanted monotonic monotonic
  %seen = extractvalue { i32, i1 } %result, 0
  %swapped = extractvalue { i32, i1 } %result, 1
  br i1 %swapped, label %done, label %retry
done:
  fence release
  ret i32 -1
}

; CHECK: work_queue: full 16, partial 16{{$}}
define i32 @work_queue(ptr %argument) {
entry:
  call void @__falx_barrier(i32 0)
  br label %draw
draw:
  %task = atomicrmw add ptr %argument, i32 1 monotonic
  %more = icmp ult i32 %task, 1000
  br i1 %more, label %draw, label %done
done:
  fence release
  ret i32 -1
}

declare void @__falx_barrier(i32)

; The stack is probed before the first branch, although only one side needs it.
; RUN: %step -passes='falx-cpu<prologue>' | llc -mtriple=x86_64 | FileCheck %s

; CHECK:     movq %rsp, %r11
; CHECK:     testq %rdi, %rdi
define void @large_frame(i64 %count) "probe-stack"="inline-asm" nounwind {
entry:
  %table = alloca [65536 x i8]
  %none = icmp eq i64 %count, 0
  br i1 %none, label %done, label %work
work:
  call void @use(ptr %table)
  br label %done
done:
  ret void
}

declare void @use(ptr)

// Imports are linked from other modules, in any order, and only for the kernels that are wanted.
// RUN: %device_pass %s > %t.ll
// RUN: %device_pass %s -DOUTER > %t.outer.ll
// RUN: %device_pass %s -DINNER > %t.inner.ll

// The device library's functions are not imports.
// RUN: falx-device-compile %t.ll --packed | llvm-strings -n 1 > %t.strings
// RUN: sed '/^BC/q' %t.strings | FileCheck %s --check-prefix=LISTS --implicit-check-not=strlen \
// RUN:   --implicit-check-not=__throw --implicit-check-not=tanhf
// LISTS: _Z5outeri

// DEFINE: %{compile} = falx-device-compile --offload-arch=sm_80 --kind=single_task %t.ll
// RUN: %{compile} %t.inner.ll %t.outer.ll --only=_ZTS6caller \
// RUN:   | FileCheck %s --check-prefix=LINKED --implicit-check-not=.entry
// LINKED: .entry _ZTS6caller(
// LINKED: st.global.b32 {{.*}}, 42;

// RUN: not %{compile} %t.outer.ll 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: the kernel 'caller' uses 'inner(int)', which has no definition for devices; define it with SYCL_EXTERNAL

// RUN: %{compile} --ahead-of-time | FileCheck %s --check-prefix=EARLY --implicit-check-not=.entry
// EARLY: .entry _ZTS5alone(
// EARLY: trap;
#include "bare_kernel.hpp"

[[clang::sycl_external]] int outer(int);
[[clang::sycl_external]] int inner(int);

#if defined(OUTER)
int outer(int x) { return inner(x) + 2; }
#elif defined(INNER)
int inner(int x) { return 4 * x; }
#else
#include <bits/functexcept.h>

class caller;
class alone;
void run(int *out, const char *text) {
  kernel<caller>([=] { *out = outer(10); });
  kernel<alone>([=] {
    if (__builtin_strlen(text) > 3)
      std::__throw_out_of_range("too long");
    *out = __builtin_tanhf(*out);
  });
}
#endif

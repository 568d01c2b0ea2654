// The entry of a range kernel: its parameters, its guard, and several items for each thread.
// RUN: %device_pass %s > %t.ll
// RUN: falx-device-compile %t.ll --offload-arch=gfx942 -o %t.hsaco
// RUN: llvm-objdump -d %t.hsaco | FileCheck %s
// RUN: llvm-readelf --file-header --notes %t.hsaco | FileCheck %s --check-prefix=NOTES
// RUN: falx-device-compile %t.ll --offload-arch=gfx942 --packed | llvm-strings \
// RUN:   | FileCheck %s --check-prefix=FACTS
#include "bare_kernel.hpp"

// Code object v5 has ABI version 3. The kernel asks the driver for no hidden argument.
// NOTES: ABI Version: 3
// NOTES: .name: grid
// NOTES-NEXT: .offset: 0
// NOTES-NEXT: .size: 96
// NOTES: .name: argument
// NOTES-NEXT: .offset: 96
// NOTES-NEXT: .size: 24
// NOTES-NOT: hidden_
// NOTES: .max_flat_workgroup_size: 256

// FACTS: _ZTS5triad 0 64 0 0 4
// CHECK-LABEL: <_ZTS5triad>:
// CHECK-COUNT-8: global_load_dword v
// CHECK-COUNT-4: global_store_dword v
class triad;
void run_triad(float *a, const float *b, const float *c) {
  kernel<triad>([=] { a[item()] = b[item()] + 3 * c[item()]; });
}

// An atomic keeps a kernel at one item for each thread.
// FACTS: _ZTS5count 0 64 0 0 1
class count;
void run_count(int *bins, const int *keys) {
  kernel<count>([=] { __atomic_fetch_add(&bins[keys[item()]], 1, __ATOMIC_RELAXED); });
}

// A table that is too large for the driver is read in place through its address.
// FACTS: _ZTS5large 4 64 0 0
// CHECK-LABEL: <_ZTS5large>:
// CHECK-NOT: {{flat_|scratch_}}
// CHECK: s_endpgm
class large;
struct table {
  int entries[16384];
};
void run_large(int *data, table lookup) {
  kernel<large>([=] { data[item()] = lookup.entries[data[item()]]; });
}

// Parameters are aligned to 16 bytes, which will do unless the kernel can see the address. Then it
// works on a private copy.
// FACTS: _ZTS5reads 0 64 0 0
// FACTS: _ZTS8observes 0 64 0 {{[1-9]}}
class reads;
class observes;
struct alignas(128) padded {
  int value;
};
void run_aligned(const void **address, int *value, padded capture) {
  kernel<reads>([=] { *value = capture.value; });
  kernel<observes>([=] { *address = &capture; });
}

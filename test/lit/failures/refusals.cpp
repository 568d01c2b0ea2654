// What the device compiler refuses is an error at the user's line, with or without -g.
// DEFINE: %{refuse} = not %falx -O2 -c %s -o %t.o 2>&1
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --check-prefix
// RUN: %{refuse} -DPOINTER | %{check}=POINTER
// RUN: %{refuse} -DPOINTER -O0 -g | %{check}=POINTER
// RUN: %{refuse} -DPOINTER -ffile-prefix-map=%S=elsewhere | %{check}=MAPPED
// RUN: %{refuse} -DASSEMBLY --offload-arch=gfx942 | %{check}=ASSEMBLY
// RUN: %{refuse} -DHUGE_TILE --offload-arch=gfx942 | %{check}=TILE
#include <sycl/sycl.hpp>

[[maybe_unused]] static int call_at(int *address) {
  // MAPPED: error: elsewhere/refusals.cpp:[[@LINE+2]]:10: the kernel 'guilty' calls a function
  // POINTER: refusals.cpp:[[@LINE+1]]:10: error: the kernel 'guilty' calls a function through a pointer; use
  return (*reinterpret_cast<int (**)()>(address))();
}

class innocent;
class guilty;
void run(sycl::queue &queue, int *data) {
  queue.single_task<innocent>([=] { *data = 1; });
  // TILE: refusals.cpp:[[@LINE+2]]:1: error: cannot compile for gfx942: local memory (100000) exceeds
  // POINTER: refusals.cpp:[[@LINE+1]]:1: note: in the kernel 'guilty'
  queue.parallel_for<guilty>(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    int &own = data[item.get_global_id(0)];
#if defined(POINTER)
    own = call_at(data);
#elif defined(ASSEMBLY)
    own = 1;
#ifdef __AMDGCN__
    // ASSEMBLY: refusals.cpp:[[@LINE+1]]:5: error: cannot compile for {{.*}}; keep this assembly to
    asm volatile("no_such_instruction");
#endif
#else
    auto &tile = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[25000]>(item.get_group());
    tile[own] = 1;
    own = tile[*data];
#endif
  });
}

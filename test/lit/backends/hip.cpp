// A whole program on the fake HIP library, which aborts at a broken rule and runs no instructions.
// RUN: rm -rf %t.cache && export FALX_CACHE_DIR=%t.cache FALX_DEVICE=hip
// RUN: export FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so
// RUN: %falx -O1 --offload-arch=gfx90a:xnack+,gfx90a:xnack-,gfx1100 %s -o %t
// DEFINE: %{run} = %t | FileCheck %s --match-full-lines

// Code built ahead of time needs no compiler, and is chosen by the whole target ID.
// RUN: env FAKE_HIP_GPUS=gfx90a:sramecc+:xnack-,gfx1100 %{run} -DDEVICES=2 -DCOMPILER=unused
// RUN: env FAKE_HIP_GPUS=gfx90a:sramecc+:xnack+ %{run} -DDEVICES=1 -DCOMPILER=unused
// CHECK: [[DEVICES]] devices, compiler [[COMPILER]]

// Any other GPU gets its code from the JIT, once.
// RUN: env FAKE_HIP_GPUS=gfx942:sramecc+:xnack- %{run} -DDEVICES=1 -DCOMPILER=used
// RUN: env FAKE_HIP_GPUS=gfx942:sramecc+:xnack- %{run} -DDEVICES=1 -DCOMPILER=unused
// RUN: env FAKE_HIP_GPUS=gfx9999 not %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: gfx9999

// With HIP but no GPU, programs run on the CPU, unless HIP was asked for.
// RUN: env FAKE_HIP_GPUS= FALX_DEVICE= %t
// RUN: env FAKE_HIP_GPUS= not %t 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: FALX_DEVICE=hip matches no device
// NONE-NEXT: hip: {{.*}}libfake-hip6.so finds no GPU. An AMD GPU needs {{.*}}/dev/kfd
// RUN: env FAKE_HIP_GPUS= ROCR_VISIBLE_DEVICES=2 HIP_VISIBLE_DEVICES=2 not %t 2>&1 \
// RUN:   | grep 'no GPU. ROCR_VISIBLE_DEVICES=2 with HIP_VISIBLE_DEVICES=2 may be hiding them all'

// HIP 5 keeps the target ID at another offset, and 5.2 needs an older code object.
// RUN: export FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip5.so
// RUN: env FAKE_HIP_GPUS=gfx90a:sramecc+:xnack- %{run} -DDEVICES=1 -DCOMPILER=used
#include "check.hpp"

#include <cstdio>
#include <optional>

// These are older than the driver, so they are destroyed after it.
static int total = 0;
static std::optional<sycl::buffer<int>> data;
static std::vector<sycl::queue> queues;
static sycl::event last;

int main() try {
  data.emplace(&total, 1);
  for (const sycl::device &each : sycl::device::get_devices()) {
    sycl::queue &queue = queues.emplace_back(each, sycl::property::queue::enable_profiling());
    for (int round = 0; round < 20; ++round)
      last = queue.submit([](sycl::handler &handler) {
        const sycl::accessor value(*data, handler);
        handler.single_task([=] { ++value[0]; });
      });
  }
  const bool has_compiled = test::has_run_jit();
  std::printf("%zu devices, compiler %s\n", queues.size(), has_compiled ? "used" : "unused");
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

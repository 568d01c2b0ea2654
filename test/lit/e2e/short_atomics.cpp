// Atomics of 16 bits, on neighbours that share a word.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100,sm_90 %s -o %t && %t
#include "check.hpp"

template <typename T, sycl::memory_scope Scope> static void count_and_bound(sycl::queue &queue) {
  using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>;
  T *const cells = sycl::malloc_shared<T>(6, queue);
  cells[0] = 0, cells[1] = 200, cells[2] = 50, cells[3] = 50, cells[4] = 1, cells[5] = 9;
  queue
      .parallel_for(128,
                    [=](sycl::id<1> i) {
                      const atomic up(cells[0]), down(cells[1]), least(cells[2]), most(cells[3]),
                          swapped(cells[4]);
                      up += T(1);
                      down.fetch_sub(T(1));
                      least.fetch_min(T(i[0] + 3));
                      most.fetch_max(T(i[0]));
                      swapped.exchange(T(7));
                    })
      .wait();
  EXPECT(cells[0] == 128 && cells[1] == 72 && cells[2] == 3 && cells[3] == 127);
  EXPECT(cells[4] == 7 && cells[5] == 9);
  EXPECT(atomic(cells[5]).fetch_add(T(2)) == 9 && cells[5] == 11);
  sycl::free(cells, queue);
}

int main() {
  sycl::queue queue;
  count_and_bound<short, sycl::memory_scope::device>(queue);
  count_and_bound<sycl::half, sycl::memory_scope::device>(queue);
  count_and_bound<sycl::half, sycl::memory_scope::system>(queue);
  count_and_bound<sycl::ext::oneapi::bfloat16, sycl::memory_scope::device>(queue);
}

// Work-items can take turns at a lock, in kernels that would otherwise be vector code.
// RUN: %falx -O2 %s -o %t && env FALX_DEVICE=cpu timeout 60 %t
#include "check.hpp"

using word = sycl::atomic_ref<unsigned, sycl::memory_order::acq_rel, sycl::memory_scope::device>;
constexpr unsigned items = 256;

/// One, after enough arithmetic for vectors to pay.
unsigned work(std::size_t id, int steps) {
  float x = id;
  for (int k = 0; k < steps; ++k)
    x = x * x * 0.001f + 1;
  return x > 0;
}

/// `guarded(two words that start as zero, section)` must run the section under a lock.
template <typename Guarded> void expect_turns(sycl::queue &queue, int steps, Guarded guarded) {
  unsigned *words = sycl::malloc_shared<unsigned>(3, queue), *count = words + 2;
  queue.fill(words, 0u, 3).wait();
  queue.parallel_for(items, [=](sycl::id<1> i) {
    const unsigned one = work(i, steps);
    guarded(words, [&] { *count += one; });
  });
  queue.wait();
  queue.parallel_for(sycl::nd_range<1>(items, 64), [=](sycl::nd_item<1> it) {
    const unsigned one =
        sycl::group_broadcast(it.get_sub_group(), work(it.get_global_id(0), steps));
    guarded(words, [&] { *count += one; });
  });
  queue.wait();
  EXPECT(*count == 2 * items);
  sycl::free(words, queue);
}

int main(int arguments, char **) {
  sycl::queue queue;
  const int steps = 50 * arguments;
  // The form that cannot deadlock a GPU's wave.
  expect_turns(queue, steps, [](unsigned *words, auto section) {
    for (bool done = false; !done;)
      if (word(words[0]).exchange(1) == 0) {
        section();
        word(words[0]).store(0);
        done = true;
      }
  });
  expect_turns(queue, steps, [](unsigned *words, auto section) {
    for (unsigned expected = 0; !word(words[0]).compare_exchange_strong(expected, 1);)
      expected = 0;
    section();
    word(words[0]).store(0);
  });
  expect_turns(queue, steps, [](unsigned *words, auto section) {
    const unsigned ticket = word(words[0]).fetch_add(1);
    while (word(words[1]).load() != ticket) {
    }
    section();
    word(words[1]).fetch_add(1);
  });
}

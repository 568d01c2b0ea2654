// Legal kernels that LLVM's x86 code generator gets wrong unless the code is fitted to it.
// RUN: %falx -O2 %s -o %t && env FALX_DEVICE=cpu %t
#include "check.hpp"

// One work-item stores to a fixed address in a loop. The optimiser picks its lane's value before the
// loop, also in the gangs where no lane stores.
template <typename T> void a_store_by_one_item(sycl::queue &queue) {
  constexpr unsigned length = 1 << 16;
  unsigned *data = sycl::malloc_shared<unsigned>(length, queue);
  T *out = sycl::malloc_shared<T>(1, queue);
  for (unsigned i = 0; i < length; ++i)
    data[i] = i;
  const int steps = data[3];
  const std::size_t who = data[700];
  for (int round = 0; round < 100; ++round) {
    queue.parallel_for(sycl::nd_range<1>(1024, 64), [=](sycl::nd_item<1> it) {
      const std::size_t i = it.get_global_id(0);
      const T square = data[i] * data[i];
      unsigned sum = 0;
      for (int k = 0; k < steps; ++k) {
        if (i == who)
          *out = square;
        sum += data[i + 1024 * k + 8192];
      }
      data[i + 1024] = sum;
    });
    queue.wait();
  }
  EXPECT(*out == T(700 * 700));
  sycl::free(data, queue);
  sycl::free(out, queue);
}

unsigned fill_and_fold(unsigned id, unsigned count) {
  unsigned table[512];
  for (unsigned k = 0; k < count; ++k)
    table[k] = k * id + 1;
  unsigned sum = 0;
  for (unsigned k = 0; k < count; ++k)
    sum = sum * 3 + table[count - 1 - k];
  return sum;
}

// The tables of 16 lanes make a frame so large that the prologue probes it in a loop.
void a_large_frame(sycl::queue &queue, unsigned count) {
  unsigned *out = sycl::malloc_shared<unsigned>(64 * 64, queue);
  const auto kernel = [=](sycl::nd_item<2> it) [[sycl::reqd_work_group_size(4, 16)]] {
    const std::size_t i = it.get_global_linear_id();
    out[i] = fill_and_fold(i, count);
  };
  queue.parallel_for(sycl::nd_range<2>({64, 64}, {4, 16}), kernel).wait();
  for (unsigned i = 0; i < 64 * 64; ++i)
    EXPECT(out[i] == fill_and_fold(i, count));
  sycl::free(out, queue);
}

// The operands are constants, but too many for the optimiser to see that.
template <typename T> void a_rotate_by_zero(sycl::queue &queue) {
  using numbers = sycl::marray<T, 17>;
  numbers *out = sycl::malloc_shared<numbers>(1, queue);
  queue.single_task([=] {
    *out = sycl::rotate(numbers(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17),
                        numbers(0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1));
  });
  queue.wait();
  for (int i = 0; i < 17; ++i)
    EXPECT((*out)[i] == (i + 1) << i % 3);
  sycl::free(out, queue);
}

int main(int arguments, char **) {
  sycl::queue queue;
  a_store_by_one_item<unsigned>(queue);
  a_store_by_one_item<long>(queue);
  a_large_frame(queue, 99 + arguments);
  a_rotate_by_zero<short>(queue);
  a_rotate_by_zero<int>(queue);
}

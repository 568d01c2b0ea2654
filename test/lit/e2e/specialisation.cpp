// Kernels give the same bits with specialisation off, forced, arriving in mid-run, and from the disk.
// Only a GPU specialises; on the CPU this checks the values alone.
// RUN: rm -rf %t.cache && %falx -O2 %s -o %t
// RUN: export FALX_CACHE_DIR=%t.cache
// RUN: env FALX_SPECIALIZE=off %t > %t.off
// RUN: env FALX_SPECIALIZE=always %t | diff - %t.off
// RUN: %t | diff - %t.off
// RUN: rm -rf %t.cache && %t | diff - %t.off
#include "check.hpp"

#include <string_view>

constexpr int size = 1024;

/// Approximations and products whose operands all become constants.
static void rough(sycl::queue &queue, unsigned *out, int terms, int scale, int group) {
  queue.parallel_for(sycl::nd_range<1>(size, group), [=](sycl::nd_item<1> item) {
    float sum = item.get_local_id(0) / float(item.get_local_range(0));
    unsigned bits = 0;
    for (int i = 1; i <= terms; ++i) {
      const float x = float(i) / scale;
      sum = x * 0.1f + sum;
      for (const float y : {sycl::exp(x), sycl::log(x), sycl::pow(x, 0.3f), sycl::rsqrt(x),
                            sycl::native::sin(x), sycl::native::recip(x), sycl::native::sqrt(x)})
        bits = 31 * bits + sycl::bit_cast<unsigned>(y);
    }
    out[item.get_global_id(0)] = bits + sycl::bit_cast<unsigned>(sum);
  });
}

/// Rows of `width` that start anywhere, and a range whose shape changes.
static void add_rows(sycl::queue &queue, int *out, int width) {
  queue.parallel_for(sycl::range<2>(size / 4 / width, width), [=](sycl::item<2> item) {
    int *four = out + 4 * item.get_linear_id();
    for (int i = 0; i < 4; ++i)
      four[i] += item[0] % width + i;
  });
}

/// Needs more registers than a group of 1,024 has on a GPU.
static void crowded(sycl::queue &queue, int *data, int group) {
  constexpr int count = 100;
  queue.parallel_for(sycl::nd_range<1>(size, group), [=](sycl::nd_item<1> item) {
    volatile int *own = data + item.get_global_id(0);
    int held[count];
#pragma unroll
    for (int i = 0; i < count; ++i)
      held[i] = *own + i;
#pragma unroll
    for (int i = count - 1; i >= 0; --i)
      *own = *own + held[i];
  });
}

static std::size_t hash(sycl::queue &queue, const unsigned *values) {
  queue.wait();
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(values), size * sizeof *values});
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  unsigned *bits = sycl::malloc_shared<unsigned>(size, queue);
  int *whole = sycl::malloc_shared<int>(size + 1, queue);
  for (int round = 0; round < 1200; ++round) {
    const int phase = round / 300, width = 8 << phase % 2;
    int *rows = whole + (phase == 2);
    rough(queue, bits, phase == 3 ? 3 + round % 2 : 4, 7 + phase / 2, 64 << phase % 2);
    queue.fill(whole, 0, size + 1);
    add_rows(queue, rows, width);
    std::printf("%zx\n", hash(queue, bits));
    for (int i = 0; i < size; ++i)
      EXPECT(rows[i] == i / 4 / width % width + i % 4);
  }
  for (const int group : {64, 1024}) {
    queue.fill(whole, 1, size);
    crowded(queue, whole, group);
    queue.wait();
    EXPECT(whole[0] == 1 + 100 * 101 / 2 && whole[size - 1] == whole[0]);
  }
  sycl::free(bits, queue);
  sycl::free(whole, queue);
}

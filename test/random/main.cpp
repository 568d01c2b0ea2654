// Runs the generated kernels on the default device, and compares all that they write with a serial
// run. It prints a line for each kernel. With an argument, it starts at that seed.
#include "kernel.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>

namespace {

/// Points `host` and `device` at the middle of equal arrays of random bytes.
template <typename T> void make_input(sycl::queue &queue, const T *&host, const T *&device) {
  constexpr std::size_t count = 2 * input_reach;
  T *original = sycl::malloc_host<T>(count, queue), *copy = sycl::malloc_device<T>(count, queue);
  std::generate_n(reinterpret_cast<u8 *>(original), count * sizeof(T), std::mt19937(sizeof(T)));
  queue.copy(original, copy, count).wait();
  host = original + input_reach;
  device = copy + input_reach;
}

unsigned default_sub_group_size(sycl::queue &queue) {
  unsigned *size = sycl::malloc_shared<unsigned>(1, queue);
  queue.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1> it) {
    *size = it.get_sub_group().get_max_local_range()[0];
  });
  queue.wait();
  return *size;
}

void set_numbers(arguments &given, const launch &shape) {
  const unsigned size = shape.group_size[0] * shape.group_size[1] * shape.group_size[2];
  given.n = shape.n;
  given.m = shape.n / 2 + 1;
  for (unsigned k = 0; k < 4; ++k) {
    given.local_who[k] = (shape.n + 5 * k) % size;
    given.who[k] =
        shape.n * (3 * k + 1) % (size * shape.groups[0] * shape.groups[1] * shape.groups[2]);
  }
}

class comparison {
public:
  comparison() : sub_group_size(default_sub_group_size(queue)) {
    make_input(queue, host.in8, device.in8);
    make_input(queue, host.in16, device.in16);
    make_input(queue, host.in32, device.in32);
    make_input(queue, host.in64, device.in64);
    make_input(queue, host.records, device.records);
    host.out = &wanted;
    device.out = sycl::malloc_device<results>(1, queue);
  }

  void run(const test_case &test) {
    for (const launch &shape : test.launches) {
      set_numbers(host, shape);
      set_numbers(device, shape);
      std::memset(&wanted, 0, sizeof wanted);
      run_serially(test, shape, host, test.sub_group_size ? test.sub_group_size : sub_group_size);
      queue.memset(device.out, 0, sizeof got);
      queue.submit([&](sycl::handler &group) { test.submit(group, shape, device); });
      queue.copy(device.out, &got, 1).wait_and_throw();

      const auto *first = reinterpret_cast<u8 *>(&got), *last = first + sizeof got;
      const auto [wrong, right] = std::mismatch(first, last, reinterpret_cast<u8 *>(&wanted));
      if (wrong != last) {
        std::printf("%u wrong: in launch %td, byte %td of the results is %d and should be %d\n",
                    test.seed, &shape - test.launches.data(), wrong - first, *wrong, *right);
        return;
      }
    }
    std::printf("%u right\n", test.seed);
  }

private:
  sycl::queue queue{sycl::property::queue::in_order()};
  unsigned sub_group_size;
  arguments host{}, device{};
  results wanted, got;
};

} // namespace

int main(int count, char **words) {
  setlinebuf(stdout);
  comparison both;
  for (const test_case &test : test_cases())
    if (count < 2 || test.seed >= std::stoul(words[1]))
      both.run(test);
}

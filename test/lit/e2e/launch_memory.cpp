// Each launch gets its own local memory and its own captures, however odd their sizes.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <array>

constexpr int group_size = 8, groups = 3;

template <std::size_t Alignment> struct alignas(Alignment) padded {
  int value;
};

template <typename T> bool is_aligned(const sycl::local_accessor<T> &local) {
  // Without volatile the compiler would assume the answer.
  const volatile auto address = reinterpret_cast<std::uintptr_t>(&local[0]);
  return address % alignof(T) == 0;
}

template <std::size_t Alignment> void local_accessors(sycl::queue &queue) {
  bool *right = sycl::malloc_shared<bool>(groups * group_size, queue);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<char> first(1, handler);
    const sycl::local_accessor<double> none(0, handler);
    const sycl::local_accessor<padded<Alignment>> wide(group_size, handler);
    const sycl::local_accessor<char, 0> last(handler);
    const sycl::local_accessor<double> numbers(group_size, handler);
    handler.parallel_for(sycl::nd_range<1>(groups * group_size, group_size), [=](auto it) {
      char &fixed = *sycl::ext::oneapi::group_local_memory_for_overwrite<char>(it.get_group());
      const int self = it.get_local_id(0), next = (self + 1) % group_size, own = it.get_group(0);
      if (self == 0) {
        first[0] = 'a' + own;
        last = 'k' + own;
        fixed = 'u' + own;
      }
      wide[self].value = -self - own - 1;
      numbers[self] = self + own + 0.1;
      sycl::group_barrier(it.get_group());
      right[it.get_global_id(0)] = none.empty() && is_aligned(wide) && is_aligned(numbers) &&
                                   first[0] == 'a' + own && last == 'k' + own &&
                                   fixed == 'u' + own && wide[next].value == -next - own - 1 &&
                                   numbers[next] == next + own + 0.1;
    });
  });
  queue.wait();
  for (int i = 0; i < groups * group_size; ++i)
    EXPECT(right[i]);
  sycl::free(right, queue);
}

template <std::size_t Bytes> void captures_in_flight(sycl::queue &queue) {
  constexpr int launches = 1000;
  int *sums = sycl::malloc_shared<int>(launches, queue);
  std::array<int, Bytes / sizeof(int)> table{};
  for (int launch = 0; launch < launches; ++launch) {
    table.fill(launch);
    queue.single_task(
        [=] { sums[launch] = table[0] + table[launch % table.size()] + table.back(); });
  }
  queue.wait();
  for (int launch = 0; launch < launches; ++launch)
    EXPECT(sums[launch] == 3 * launch);
  sycl::free(sums, queue);
}

int main() {
  sycl::queue queue;
  local_accessors<64>(queue);
  local_accessors<256>(queue);
  captures_in_flight<2 << 10>(queue);
  captures_in_flight<4 << 10>(queue);
  captures_in_flight<64 << 10>(queue);
}

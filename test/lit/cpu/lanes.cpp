// What the vectoriser cannot do with one instruction, and what only the CPU device promises.
// RUN: rm -rf %t.images
// RUN: %falx -O2 --offload-arch=x86-64-v3,x86-64-v4 --falx-save-images=%t.images %s -o %t
// RUN: env FALX_DEVICE=cpu %t
// RUN: %falx -O2 --offload-arch=x86-64-v2 %s -o %t.sse && env FALX_DEVICE=cpu %t.sse
// RUN: %falx -O0 %s -o %t.slow && env FALX_DEVICE=cpu %t.slow
#include "check.hpp"

#include <cmath>
#include <cstdint>

constexpr int items = 150;

/// `function` must give in a kernel what it gives on the host.
template <typename Function> void expect_as_on_host(sycl::queue &queue, Function function) {
  auto *out = sycl::malloc_shared<decltype(function(0))>(items, queue);
  queue.parallel_for(items, [=](sycl::id<1> i) { out[i] = function(int(i)); }).wait();
  for (int i = 0; i < items; ++i)
    EXPECT(out[i] == function(i));
  sycl::free(out, queue);
}

struct mixed {
  char tag;
  double weight;
  short counts[3];
};

void unusual_values(sycl::queue &queue) {
  expect_as_on_host(queue, [](int i) {
    const unsigned __int128 wide = static_cast<unsigned __int128>(~0ull - i) * (1ull << i % 60);
    return std::uint64_t(wide / (i + 3) >> 9);
  });
  expect_as_on_host(queue, [](int i) {
    int exponent;
    return std::frexp(i * 0.375, &exponent) + exponent + std::fmod(i * 7.5, 4);
  });
  // Quotients that are whole, that round up to a whole number, and that are too large for one step.
  expect_as_on_host(queue, [](int i) { return std::fmod((i - 70) * 0.1f, 0.1f); });
  expect_as_on_host(queue, [](int i) { return std::fmod(std::ldexp(0.7, i - 40), -0.1); });
  expect_as_on_host(queue, [](int i) {
    using four = float __attribute__((vector_size(16)));
    four values = four{1, 2, 3, 4} * float(i);
    values[i % 4] = -1;
    return values[i / 3 % 4];
  });
  expect_as_on_host(queue, [](int i) { return i % 3 ? 1000 / (i % 3) : INT32_MIN / -(i + 2); });
  expect_as_on_host(queue, [](int i) { return 0xfffffff0u / (i + 1u) + (i - 70u) % 37u; });
}

void private_memory(sycl::queue &queue) {
  expect_as_on_host(queue, [](int i) {
    mixed table[4] = {};
    table[i % 4] = {char(i), i * 0.5, {1, 2, short(i)}};
    table[i % 3] = table[i / 2 % 4];
    return table[1].tag + table[i % 2].weight + table[2].counts[i % 3];
  });
  // The addresses themselves are stored.
  expect_as_on_host(queue, [](int i) {
    int first = i, second = -i, *choices[] = {&first, &second, &first};
    *choices[i % 3] += 7;
    return first * 3 + second;
  });
  // This is more than a gang could keep on a thread's stack.
  expect_as_on_host(queue, [](int i) {
    constexpr int length = 200000;
    int table[length];
    for (int k = 0; k < length; k += 1000)
      table[k] = i + k;
    return table[i * 1000];
  });
}

// The index is consecutive in all gangs but the one in which it wraps round.
void an_index_that_wraps_in_a_loop(sycl::queue &queue) {
  int table[256];
  for (int k = 0; k < 256; ++k)
    table[k] = k * k;
  expect_as_on_host(queue, [=](int i) {
    int sum = 0;
    for (int step = 0, at = i; step < table[7]; ++step, at = (at + 37) % 251)
      sum += table[at] * step;
    return sum;
  });
}

class over_aligned;
struct alignas(64) padded {
  float value;
};

// Each item's address is better aligned than a vector of several items' data.
void aligned_elements(sycl::queue &queue) {
  auto *points = sycl::malloc_shared<sycl::double4>(items, queue);
  auto *sums = sycl::malloc_shared<double>(items, queue);
  auto *lines = sycl::malloc_shared<padded>(items, queue);
  for (int i = 0; i < items; ++i) {
    points[i] = {1, 2, 3, i};
    lines[i].value = i;
  }
  queue.parallel_for(items, [=](sycl::id<1> i) { sums[i] = sycl::length(points[i]); });
  queue.wait();
  for (int i = 0; i < items; ++i)
    EXPECT(std::abs(sums[i] - std::sqrt(14 + i * i)) < 1e-9);

  // Only every sixteenth item has an aligned address, and only those use it. No masked move before
  // AVX-512 minds alignment, so the instructions are checked too. Which items they are comes from
  // memory, or LLVM would know the mask and make the accesses scalar.
  // RUN: llvm-objdump -d --disassemble-symbols=_ZTS12over_aligned %t.images/lanes*.x86-64-v4.so \
  // RUN:   2>/dev/null | FileCheck %s --implicit-check-not='vmov{{aps|dqa32}} {{.*\(.*\{%k}}'
  // CHECK: vmovups {{.*}}), %zmm{{.*}} {%k
  // CHECK: vmovups %zmm{{.*}}) {%k
  const std::size_t skew = points[0].z();
  queue.parallel_for<over_aligned>(items, [=](sycl::id<1> i) {
    if (i % 16 != skew)
      return;
    // Through a bare cast, Clang would assume only the alignment of a float.
    padded *line = reinterpret_cast<padded *>(&lines->value + (i - skew));
    line->value += std::exp2(float(i % 2));
  });
  queue.wait();
  for (int i = 0; i < items; ++i)
    EXPECT(lines[i].value == (i * 16 + 3 < items ? i + 2 : i));
  sycl::free(points, queue);
  sycl::free(sums, queue);
  sycl::free(lines, queue);
}

using local_flag =
    sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group,
                     sycl::access::address_space::local_space>;

// The first item of each sub-group waits for its turn, which makes its plain accesses no race.
void sub_groups_that_take_turns(sycl::queue &queue) {
  constexpr int rows = 2, columns = 32, size = 16;
  int *seen = sycl::malloc_shared<int>(rows * columns / size, queue);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> turn(1, handler), count(1, handler);
    const auto kernel = [=](sycl::nd_item<2> it) [[sycl::reqd_sub_group_size(size)]] {
      const int team = it.get_local_linear_id() / size;
      const bool leads = it.get_local_linear_id() % size == 0;
      if (it.get_local_linear_id() == 0)
        turn[0] = count[0] = 0;
      sycl::group_barrier(it.get_group());
      while (local_flag(turn[0]).load() != team) {
      }
      const int before = count[0];
      sycl::group_barrier(it.get_sub_group());
      if (leads) {
        count[0] = before + 10;
        local_flag(turn[0]).store(team + 1);
      }
      sycl::group_barrier(it.get_group());
      if (leads)
        seen[team] = before;
    };
    handler.parallel_for(sycl::nd_range<2>({rows, columns}, {rows, columns}), kernel);
  });
  queue.wait();
  for (int team = 0; team < rows * columns / size; ++team)
    EXPECT(seen[team] == 10 * team);
  sycl::free(seen, queue);
}

// SYCL leaves this undefined. GPUs let the other items go on, and programs rely on it.
void items_that_return_before_a_barrier(sycl::queue &queue) {
  int *out = sycl::malloc_shared<int>(128, queue);
  for (int live : {0, 5, 64, 100}) {
    queue.fill(out, -1, 128).wait();
    queue.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> it) {
      if (int(it.get_global_id(0)) >= live)
        return;
      int total = 0;
      for (int round = 0; round < live; ++round)
        total += sycl::reduce_over_group(it.get_group(), 1, sycl::plus<>());
      out[it.get_global_id(0)] = total;
    });
    queue.wait();
    for (int i = 0; i < 128; ++i)
      EXPECT(out[i] == (i < live ? live * sycl::min(live - i / 64 * 64, 64) : -1));
  }
  sycl::free(out, queue);
}

// Sub-groups take different paths, and the last one is partial.
template <int Size> void sub_groups(sycl::queue &queue) {
  int *wrong = sycl::malloc_shared<int>(items, queue);
  const auto kernel = [=](sycl::nd_item<2> it) [[sycl::reqd_sub_group_size(Size)]] {
    const sycl::sub_group team = it.get_sub_group();
    const int id = it.get_local_linear_id(), lane = id % Size, first = id - lane;
    const int lanes = sycl::min(Size, items - first);
    int errors = team.get_max_local_range()[0] != Size || int(team.get_local_id()[0]) != lane;
    for (int round = 0; round <= id / Size % 3; ++round) {
      errors += sycl::select_from_group(team, id, (lane + round) % lanes) !=
                first + (lane + round) % lanes;
      errors += sycl::group_broadcast(team, id + round, lanes - 1) != first + lanes - 1 + round;
      errors += sycl::exclusive_scan_over_group(team, 2.0, sycl::plus<>()) != 2 * lane;
      errors += sycl::reduce_over_group(team, -id, sycl::minimum<>()) != 1 - first - lanes;
      errors += sycl::any_of_group(team, lane == 2) != (lanes > 2);
    }
    wrong[id] =
        errors + (sycl::inclusive_scan_over_group(it.get_group(), 1, sycl::plus<>()) != id + 1);
  };
  queue.fill(wrong, 1, items).wait();
  queue.parallel_for(sycl::nd_range<2>({10, 15}, {10, 15}), kernel).wait();
  for (int i = 0; i < items; ++i)
    EXPECT(wrong[i] == 0);
  sycl::free(wrong, queue);
}

int main() {
  sycl::queue queue;
  unusual_values(queue);
  private_memory(queue);
  an_index_that_wraps_in_a_loop(queue);
  aligned_elements(queue);
  sub_groups_that_take_turns(queue);
  items_that_return_before_a_barrier(queue);
  sub_groups<1>(queue);
  sub_groups<4>(queue);
  sub_groups<8>(queue);
  sub_groups<16>(queue);
  sub_groups<32>(queue);
  sub_groups<64>(queue);
}

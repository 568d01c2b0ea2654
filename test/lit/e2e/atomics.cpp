// Every atomic operation, under contention, on each type and in each kind of memory.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

using sycl::memory_order;
using sycl::memory_scope;

constexpr int group_size = 48, groups = 2;

template <typename T> struct cells {
  T sum = 1000, low = 50, high = 5, swapped = 0, swapped_out = 0, counted = 0, stepped = 0;
  T all = 127, some = 0, odd = 0;
};

struct everything {
  cells<int> i32;
  cells<unsigned> u32;
  cells<long> i64;
  cells<unsigned long long> u64;
  cells<float> f32;
  cells<double> f64;
  short *cursor = nullptr;
};

template <memory_order Order, memory_scope Scope, typename T> void contend(cells<T> &on, int self) {
  using ref = sycl::atomic_ref<T, Order, Scope>;
  ref(on.sum).fetch_add(T(3));
  ref(on.sum) -= T(1);
  ref(on.low).fetch_min(T(self - 7));
  ref(on.high).fetch_max(T(self - 7));
  ref(on.swapped_out) += ref(on.swapped).exchange(T(self));
  T seen = ref(on.counted);
  while (!ref(on.counted).compare_exchange_weak(seen, seen + 2)) {
  }
  ref(on.stepped).fetch_sub(T(1));
  ref(on.stepped) += T(2);
  if constexpr (std::is_integral_v<T>) {
    ref(on.all) &= ~T(1 << self % 5);
    ref(on.some) |= T(1 << self % 5);
    ref(on.odd) ^= T(self + 1);
  }
}

template <memory_order Order, memory_scope Scope> void contend(everything &on, int self) {
  contend<Order, Scope>(on.i32, self);
  contend<Order, Scope>(on.u32, self);
  contend<Order, Scope>(on.i64, self);
  contend<Order, Scope>(on.u64, self);
  contend<Order, Scope>(on.f32, self);
  contend<Order, Scope>(on.f64, self);
  const sycl::atomic_ref<short *, Order, Scope> cursor(on.cursor);
  cursor += 3;
  --cursor;
}

template <typename T> void check(const cells<T> &got, int items) {
  constexpr bool is_unsigned = std::is_unsigned_v<T>;
  EXPECT(got.sum == T(1000 + 2 * items));
  EXPECT(got.low == (is_unsigned ? T(0) : T(-7)));
  EXPECT(got.high == (is_unsigned ? T(-1) : T(items - 8)));
  const auto sum_of_ids = items * (items - 1) / 2;
  EXPECT(got.swapped + got.swapped_out == T(sum_of_ids));
  EXPECT(got.counted == T(2 * items) && got.stepped == T(items));
  if constexpr (std::is_integral_v<T>)
    EXPECT(got.all == 96 && got.some == 31 && got.odd == T(items)); // items is a multiple of 4
}

void check(const everything &got, int items) {
  check(got.i32, items);
  check(got.u32, items);
  check(got.i64, items);
  check(got.u64, items);
  check(got.f32, items);
  check(got.f64, items);
  EXPECT(reinterpret_cast<std::uintptr_t>(got.cursor) == 2 * sizeof(short) * items);
}

template <memory_order Order, memory_scope Scope> void in_global_memory(sycl::queue &queue) {
  for (auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
    if (kind == sycl::usm::alloc::host && Scope == memory_scope::system &&
        !queue.get_device().has(sycl::aspect::usm_atomic_host_allocations))
      continue;
    everything values;
    everything *shared = sycl::malloc<everything>(1, queue, kind);
    queue.copy(&values, shared, 1);
    queue.parallel_for(group_size * groups,
                       [=](sycl::id<1> self) { contend<Order, Scope>(*shared, int(self)); });
    queue.copy(shared, &values, 1).wait();
    check(values, group_size * groups);
    sycl::free(shared, queue);
  }
}

void in_local_memory(sycl::queue &queue) {
  everything *results = sycl::malloc_shared<everything>(groups, queue);
  queue.parallel_for(sycl::nd_range<1>(group_size * groups, group_size), [=](sycl::nd_item<1> it) {
    everything &local = *sycl::ext::oneapi::group_local_memory<everything>(it.get_group());
    contend<memory_order::acq_rel, memory_scope::work_group>(local, int(it.get_local_id(0)));
    sycl::group_barrier(it.get_group());
    if (it.get_group().leader())
      results[it.get_group(0)] = local;
  });
  queue.wait();
  for (int i = 0; i < groups; ++i)
    check(results[i], group_size);
  sycl::free(results, queue);
}

/// Orders and scopes that are known only at run time, and what the operations return.
void with_run_time_orders(sycl::queue &queue) {
  int *out = sycl::malloc_shared<int>(2, queue);
  for (int choice = 0; choice < 25; ++choice) {
    const auto order = memory_order(choice % 5);
    const auto scope = memory_scope(choice / 5);
    queue.single_task([=] {
      const sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device> cell(out[0]);
      cell.store(4, order, scope);
      sycl::atomic_fence(order, scope);
      int expected = 5;
      out[1] = !cell.compare_exchange_strong(expected, 9, order, scope) && expected == 4 &&
               cell.fetch_add(2, order, scope) == 4 && cell++ == 6 && ++cell == 8 &&
               (cell |= 1) == 9 && cell.load(order, scope) == 9;
    });
    queue.wait();
    EXPECT(std::exchange(out[1], 0) == 1);
  }
  sycl::free(out, queue);
}

/// The last group to arrive sees what all the others wrote before they did.
void release_and_acquire(sycl::queue &queue) {
  constexpr int count = 16;
  int *data = sycl::malloc_shared<int>(count + 2, queue);
  queue.fill(data, 0, count + 2);
  queue.parallel_for(sycl::nd_range<1>(count, 1), [=](sycl::nd_item<1> it) {
    data[it.get_group(0)] = 1 + int(it.get_group(0));
    sycl::atomic_fence(memory_order::release, memory_scope::device);
    if (sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device>(data[count])++ <
        count - 1)
      return;
    sycl::atomic_fence(memory_order::acquire, memory_scope::device);
    for (int i = 0; i < count; ++i)
      data[count + 1] += data[i];
  });
  queue.wait();
  EXPECT(data[count + 1] == count * (count + 1) / 2);
  sycl::free(data, queue);
}

void deprecated_atomic(sycl::queue &queue) {
  sycl::buffer<int> data{sycl::range(2)};
  sycl::host_accessor(data).begin()[0] = 0;
  sycl::host_accessor(data).begin()[1] = 0;
  queue.submit([&](sycl::handler &group) {
    const auto cells = data.get_access<sycl::access_mode::atomic>(group);
    group.parallel_for(100, [=](sycl::id<1> self) {
      cells[0].fetch_add(2);
      sycl::atomic_fetch_max(cells[1], int(self));
    });
  });
  const sycl::host_accessor result(data);
  EXPECT(result[0] == 200 && result[1] == 99);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  in_global_memory<memory_order::relaxed, memory_scope::device>(queue);
  in_global_memory<memory_order::seq_cst, memory_scope::system>(queue);
  in_local_memory(queue);
  with_run_time_orders(queue);
  release_and_acquire(queue);
  deprecated_atomic(queue);

  everything on_host;
  for (int self = 0; self < group_size; ++self)
    contend<memory_order::acq_rel, memory_scope::system>(on_host, self);
  check(on_host, group_size);
}

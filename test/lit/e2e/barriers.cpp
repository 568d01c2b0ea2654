// Barriers in every kind of place, one case for each.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
// RUN: %falx -O0 %s -o %t.slow && %t.slow
#include "check.hpp"

/// A work-group whose items stand in a ring.
struct ring {
  sycl::nd_item<1> it;
  int *slots;

  int id() const { return it.get_local_id(0); }
  int size() const { return it.get_local_range(0); }
  int group() const { return it.get_group(0); }

  /// Returns the next item's `value`.
  [[gnu::noinline]] int pass(int value) const {
    slots[id()] = value;
    sycl::group_barrier(it.get_group());
    value = slots[(id() + 1) % size()];
    sycl::group_barrier(it.get_group());
    return value;
  }
};

/// Each item's result must be the id of the item that is `steps(group)` places on.
template <typename Steps, typename Kernel>
void expect_turns(sycl::queue &queue, Steps steps, Kernel kernel) {
  constexpr int groups = 4;
  for (int size : {1, 21, 64}) {
    int *out = sycl::malloc_shared<int>(groups * size, queue);
    queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<int> slots(size, handler);
      handler.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> it) {
        out[it.get_global_id(0)] = kernel(ring{it, &slots[0]});
      });
    });
    queue.wait();
    for (int i = 0; i < groups * size; ++i)
      EXPECT(out[i] == (i + steps(i / size)) % size);
    sycl::free(out, queue);
  }
}

void in_a_called_function(sycl::queue &queue) {
  expect_turns(queue, [](int) { return 2; }, [](ring r) { return r.pass(r.pass(r.id())); });
}

void in_both_sides_of_a_branch(sycl::queue &queue) {
  expect_turns(
      queue, [](int group) { return 1 + group % 2; },
      [](ring r) { return r.group() % 2 ? r.pass(r.pass(r.id() + 5)) - 5 : r.pass(r.id()); });
}

void in_a_loop_that_may_not_run(sycl::queue &queue) {
  expect_turns(
      queue, [](int group) { return group; },
      [](ring r) {
        int value = r.id();
        for (int i = 0; i < r.group(); ++i)
          value = r.pass(value);
        return value;
      });
}

void in_nested_loops_with_break_and_continue(sycl::queue &queue) {
  expect_turns(
      queue, [](int group) { return group * (group + 1) / 2 - (group > 0); },
      [](ring r) {
        int value = r.id();
        for (int i = 1;; ++i) {
          if (i > r.group())
            break;
          if (i == 1)
            continue;
          for (int j = 0; j < i; ++j)
            value = r.pass(value);
        }
        return value;
      });
}

// The compiler cannot see that all items go round equally often.
void in_a_loop_over_an_items_own_index(sycl::queue &queue) {
  expect_turns(
      queue, [](int) { return 3; },
      [](ring r) {
        int value = r.id();
        for (int i = r.id(); i < 3 * r.size(); i += r.size())
          value = r.pass(value);
        return value;
      });
}

void in_a_loop_that_local_memory_ends(sycl::queue &queue) {
  expect_turns(
      queue, [](int) { return -1 + 21 * 64; },
      [](ring r) {
        int value = r.id();
        while (sycl::group_broadcast(r.it.get_group(), value) != r.size() - 1)
          value = r.pass(value);
        return value;
      });
}

void in_a_loop_with_two_entries(sycl::queue &queue) {
  expect_turns(
      queue, [](int group) { return group + 1 - group % 2; },
      [](ring r) {
        int value = r.id(), left = r.group();
        if (left % 2)
          goto test;
      again:
        value = r.pass(value);
      test:
        if (left-- > 0)
          goto again;
        return value;
      });
}

void between_divergent_loops_and_private_arrays(sycl::queue &queue) {
  expect_turns(
      queue, [](int) { return 1; },
      [](ring r) {
        int digits[4] = {}, count = 0, value = 0;
        for (int rest = r.id(); rest != 0; rest /= 3)
          digits[count++] = rest % 3;
        const int next = r.pass(r.id());
        while (count > 0)
          value = 3 * value + digits[--count];
        return next + value - r.id();
      });
}

void with_values_that_swap_round_a_loop(sycl::queue &queue) {
  expect_turns(
      queue, [](int group) { return (group + 2) / 2; },
      [](ring r) {
        int first = r.id(), second = r.id();
        for (int i = 0; i <= r.group(); ++i) {
          const int passed = r.pass(first);
          first = second;
          second = passed;
        }
        return second;
      });
}

int main() {
  sycl::queue queue;
  in_a_called_function(queue);
  in_both_sides_of_a_branch(queue);
  in_a_loop_that_may_not_run(queue);
  in_nested_loops_with_break_and_continue(queue);
  in_a_loop_over_an_items_own_index(queue);
  in_a_loop_that_local_memory_ends(queue);
  in_a_loop_with_two_entries(queue);
  between_divergent_loops_and_private_arrays(queue);
  with_values_that_swap_round_a_loop(queue);
}

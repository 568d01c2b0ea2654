// Only a group's leader gives a variable its value, and the others learn it from a group function.
// Passing their uninitialised copies must not make the compiler believe that they all lead.
// RUN: %falx -O2 -Wno-uninitialized %s -o %t && %t
#include "check.hpp"

namespace {

constexpr int items = 256;

int takeTicket(int *counter) {
  return sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*counter)
      .fetch_add(1);
}

struct FromSubGroupLeader {
  static auto group(sycl::nd_item<1> item) { return item.get_sub_group(); }
  template <typename T> static T share(sycl::sub_group group, T value) {
    return sycl::select_from_group(group, value, 0);
  }
};

struct FromWorkGroupLeader {
  static auto group(sycl::nd_item<1> item) { return item.get_group(); }
  template <typename T> static T share(sycl::group<1> group, T value) {
    return sycl::group_broadcast(group, value);
  }
};

template <typename T, typename Sharing> void check(sycl::queue &queue) {
  int *tickets = sycl::malloc_shared<int>(1, queue);
  int *groups = sycl::malloc_shared<int>(1, queue);
  T *received = sycl::malloc_shared<T>(items, queue);
  *tickets = 0;
  queue
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item) {
                      const auto group = Sharing::group(item);
                      T value;
                      if (group.leader())
                        value = takeTicket(tickets) < items;
                      // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage)
                      received[item.get_local_id(0)] = Sharing::share(group, value);
                      if (item.get_local_id(0) == 0)
                        *groups = group.get_group_linear_range();
                    })
      .wait();
  EXPECT(*tickets == *groups);
  for (int id = 0; id < items; ++id)
    EXPECT(received[id] == T(1));
  sycl::free(tickets, queue);
  sycl::free(groups, queue);
  sycl::free(received, queue);
}

template <typename... T> void checkEach(sycl::queue &queue) {
  (check<T, FromSubGroupLeader>(queue), ...);
  (check<T, FromWorkGroupLeader>(queue), ...);
}

} // namespace

int main() {
  sycl::queue queue;
  checkEach<bool, short, int, long, float, double>(queue);
}

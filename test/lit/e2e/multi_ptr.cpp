// What a multi_ptr converts from and to, and the casts between address spaces.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

using namespace sycl;

template <typename From, typename To>
constexpr bool only_by_cast = std::is_constructible_v<To, From> && !std::is_convertible_v<From, To>;

static_assert(std::is_convertible_v<raw_global_ptr<int>, decorated_global_ptr<const int>>);
static_assert(std::is_convertible_v<raw_local_ptr<int>, raw_local_ptr<void>>);
static_assert(std::is_convertible_v<int *, global_ptr<int>>);
static_assert(std::is_convertible_v<local_accessor<int>, raw_generic_ptr<const int>>);
static_assert(only_by_cast<int *, raw_global_ptr<int>>);
static_assert(only_by_cast<raw_global_ptr<void>, raw_global_ptr<int>>);
static_assert(only_by_cast<raw_generic_ptr<int>, raw_local_ptr<const int>>);
static_assert(!std::is_constructible_v<raw_global_ptr<int>, raw_global_ptr<const int>>);
static_assert(!std::is_constructible_v<raw_global_ptr<int>, raw_global_ptr<const void>>);
static_assert(!std::is_constructible_v<raw_global_ptr<int>, accessor<int, 1, access_mode::read>>);
static_assert(!std::is_constructible_v<raw_local_ptr<int>, accessor<int>>);
static_assert(std::is_same_v<decltype(multi_ptr(accessor<int, 1, access_mode::read>())),
                             raw_global_ptr<const int>>);
static_assert(sizeof(decorated_local_ptr<int>) == sizeof(int *));

/// A bit for each of the global, local and private spaces that `pointer` casts to.
int spaces_of(int *pointer) {
  return (address_space_cast<addrspace_global, access::decorated::no>(pointer) == pointer) +
         2 * (khr::dynamic_addrspace_cast<addrspace_local>(pointer) != nullptr) +
         4 * (khr::dynamic_addrspace_cast<addrspace_private>(raw_generic_ptr<int>(pointer)) !=
              nullptr);
}

int main() {
  int values[8] = {10, 20, 30};
  {
    buffer<int> data(values, range(8));
    queue().submit([&](handler &group) {
      const accessor global(data, group);
      const local_accessor<int> local(2, group);
      group.parallel_for(nd_range<1>(1, 1), [=](nd_item<1>) {
        const raw_global_ptr<int> first = global;
        raw_generic_ptr<int> cursor;
        const bool started_null = cursor == nullptr && !(nullptr < cursor);
        cursor = first;
        *decorated_local_ptr<int>(local) = *++cursor + cursor[1];
        first[3] = started_null && first < first + 1 && cursor - 1 == first ? local[0] : -1;

        int own = 0;
        int *const candidates[] = {first, &local[1], &own};
        for (int i = 0; i < 3; ++i)
          first[4 + i] = spaces_of(candidates[(i + first[0]) % 3]);
        *khr::static_addrspace_cast<addrspace_private>(&own) = 7;
        first[7] = own;
      });
    });
  }
  EXPECT(values[3] == 50 && values[7] == 7);
  EXPECT(values[4] == 2 && values[5] == 4 && values[6] == 1);

  // A capture is private memory, and so is a copy of one.
  {
    struct table {
      int cells[8];
    } const captured{{1}};
    buffer<int> answers(values, 2);
    queue().submit([&](handler &group) {
      const accessor out(answers, group);
      group.single_task([=] {
        table copy = captured;
        out[0] = spaces_of(const_cast<int *>(&captured.cells[out[0] & 7]));
        out[1] = spaces_of(&copy.cells[out[1] & 7]);
      });
    });
  }
  EXPECT(values[0] == 4 && values[1] == 4);

  int on_host = 0;
  EXPECT(spaces_of(&on_host) == 1 + 4);
}

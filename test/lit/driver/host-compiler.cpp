// GCC compiles the host code, with the integration header as a file.
// REQUIRES: g++
// RUN: %falx -fsycl-host-compiler=g++ -fsycl-host-compiler-options='-Wall -DEXTRA="1 + 1"' \
// RUN:   -D FACTOR=3 -MD -MF %t.d %s -o %t && %t
// RUN: grep -q check.hpp %t.d
// RUN: not %falx -fsycl-host-compiler=g++ -DFACTOR=3 -DUNNAMED -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: not %falx -fsycl-host-compiler=g++ -DFACTOR=3 -DSWAPPED -fsyntax-only %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SWAPPED
// RUN: not falx++ -fsycl-host-compiler=absent++ -fsyntax-only -xc++ /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABSENT
// CHECK: a kernel needs a name of its own that can be declared at namespace scope
// SWAPPED: the host compiler lays this kernel's captures out differently from Clang
// ABSENT: there is no host compiler 'absent++' on the PATH
#include "check.hpp"

namespace app {
enum class mode : char { plain, fused };
template <typename T, mode Mode, int... Sizes> class scale;

template <typename T> struct add {
  T *out;
  void operator()(sycl::id<1> i) const { out[i] += 1; }
};
} // namespace app

constexpr sycl::specialization_id<int> offset(0);
static sycl::ext::oneapi::experimental::device_global<int> only_in_kernels{2};

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *out = sycl::malloc_shared<int>(1, queue);
  int first = 5, second = 2;
  sycl::buffer<int> data(&first, 1);

  queue.single_task<class store>([=] {
    *out = 0;
#if defined(SWAPPED) && defined(__SYCL_DEVICE_ONLY__)
    *out = second;
#endif
    *out = first - second * only_in_kernels / 2;
  });
  queue.parallel_for(1, app::add<int>{out});
  using name = app::scale<const float *, app::mode::fused, 1, -2>;
  queue.submit([&](sycl::handler &cgh) {
    sycl::accessor result(data, cgh);
    cgh.set_specialization_constant<offset>(100);
    cgh.single_task<name>([=](sycl::kernel_handler given) {
      result[0] = *out * FACTOR + given.get_specialization_constant<offset>();
    });
  });
  EXPECT(data.get_host_access()[0] == 112);
  EXPECT(sycl::get_kernel_id<name>() != sycl::get_kernel_id<store>());
#if defined(EXTRA) && !defined(__clang__)
  EXPECT(EXTRA == 2);
#else
  EXPECT(!"GCC compiled this with its own options");
#endif
#ifdef UNNAMED
  queue.single_task([] {});
#endif
  sycl::free(out, queue);
}

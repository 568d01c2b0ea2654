// Kernel attributes, in each place where one may stand.
// RUN: %falx -O1 -std=c++23 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <sycl/sycl.hpp>

template <int Size> struct before {
  [[sycl::reqd_work_group_size(Size, 2)]] void operator()(sycl::nd_item<2>) const {}
};

template <int Size> struct after {
  void operator()(sycl::nd_item<2>) const [[sycl::reqd_work_group_size(Size, 2)]] {}
};

struct fixed {
  [[sycl::reqd_work_group_size(4 + 4, 2), sycl::device_has(sycl::aspect::fp64)]] void
  operator()(sycl::nd_item<2>) const {}
};

struct derived : before<3> {};

struct hinted {
  [[sycl::work_group_size_hint(4), sycl::vec_type_hint(sycl::vec<int, 4>), sycl::device_has()]] void
  operator()(sycl::nd_item<2>) const {}
};

template <typename Kernel> bool runs(sycl::queue &queue, sycl::range<2> group, Kernel kernel) {
  try {
    queue.parallel_for(sycl::nd_range<2>(group, group), kernel).wait();
    return true;
  } catch (const sycl::exception &error) {
    EXPECT(error.code() == sycl::errc::nd_range ||
           error.code() == sycl::errc::kernel_not_supported);
    return false;
  }
}

template <typename Kernel> void expect_rows(sycl::queue &queue, std::size_t rows, Kernel kernel) {
  EXPECT(runs(queue, {rows, 2}, kernel));
  EXPECT(!runs(queue, {rows + 1, 2}, kernel));
}

template <int Size> void expect_of_lambdas(sycl::queue &queue) {
  expect_rows(queue, Size, [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(Size, 2)]] {});
  expect_rows(queue, Size, [](auto) [[sycl::reqd_work_group_size(Size, 2)]] {});
#if __cplusplus > 202002L
  expect_rows(queue, Size, [] [[sycl::reqd_work_group_size(Size, 2)]] (sycl::nd_item<2>) {});
#endif
}

void expect_of_hierarchical(sycl::queue &queue) {
  const auto launch = [&](auto kernel, auto... group) {
    queue
        .submit([&](sycl::handler &commands) {
          commands.parallel_for_work_group(sycl::range(1, 1), group..., kernel);
        })
        .wait();
  };
  auto *seen = sycl::malloc_host<sycl::range<2>>(1, queue);
  const auto sized = [=](sycl::group<2> group)
                         [[sycl::reqd_work_group_size(3, 5)]] { *seen = group.get_local_range(); };
  launch(sized);
  EXPECT(*seen == sycl::range(3, 5));
  launch(sized, sycl::range(3, 5));
  EXPECT(test::throws(sycl::errc::nd_range, [&] { launch(sized, sycl::range(5, 3)); }));

  const sycl::range huge(64, 64);
  const auto unfit = [](sycl::group<2>) [[sycl::reqd_work_group_size(64, 64)]] {};
  EXPECT(test::throws(sycl::errc::kernel_not_supported, [&] { launch(unfit, huge); }));
  EXPECT(test::throws(sycl::errc::nd_range, [&] { launch([](sycl::group<2>) {}, huge); }));
  sycl::free(seen, queue);
}

namespace own {
static int device_has(int number) { return number + 1; }
} // namespace own

int main() {
  sycl::queue queue;
  expect_rows(queue, 4, before<4>());
  expect_rows(queue, 5, after<5>());
  expect_rows(queue, 3, derived());
  expect_rows(queue, 8, fixed());
  expect_of_lambdas<6>(queue);
  expect_of_lambdas<7>(queue);

  EXPECT(runs(queue, {2, 2}, hinted()));
  EXPECT(runs(queue, {2, 2}, [](auto) [[sycl::device_has(sycl::aspect::fp64)]] {}));
  EXPECT(!runs(queue, {2, 2}, [](auto) [[sycl::device_has(sycl::aspect::accelerator)]] {}));
  EXPECT(!runs(queue, {2, 2}, [](auto) [[intel::reqd_sub_group_size(3)]] {}));
  // Aspect 71 is not aspect 7, fp64.
  EXPECT(!runs(queue, {2, 2}, [](auto) [[sycl::device_has(71)]] {}));
  EXPECT(own::device_has(1) == 2);

  EXPECT(!runs(queue, {2, 2}, [](auto) [[sycl::reqd_work_group_size(SIZE_MAX, 1ULL << 32)]] {}));
  expect_of_hierarchical(queue);
}

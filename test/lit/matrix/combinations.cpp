// Every combination that any device lists gives exact products, on whichever device this runs.
// RUN: %falx -O2 %s -o %t && %t
#include "Inputs/products.hpp"

#include <algorithm>

namespace {

using sycl::detail::matrix_element_of;

class tester {
public:
  template <typename Ta, typename Tb, typename Tc, typename Td, int M, int N, int K> void check() {
    check_layouts<Ta, Tb, Tc, Td, M, N, K>(queue);
    const auto is_this = [](const combination &each) {
      return each.msize == M && each.nsize == N && each.ksize == K &&
             each.atype == matrix_element_of<Ta>() && each.btype == matrix_element_of<Tb>() &&
             each.ctype == matrix_element_of<Tc>() && each.dtype == matrix_element_of<Td>();
    };
    untested.erase(std::remove_if(untested.begin(), untested.end(), is_this), untested.end());
  }

  sycl::queue queue{sycl::property::queue::in_order()};
  std::vector<combination> untested =
      queue.get_device()
          .get_info<sycl::ext::oneapi::experimental::info::device::matrix_combinations>();
};

} // namespace

int main() {
  tester test;
  const std::size_t listed = test.untested.size();
  EXPECT(!test.queue.get_device().is_cpu() || listed == 18);

  test.check<half, half, float, float, 16, 16, 16>();
  test.check<half, half, float, float, 16, 16, 32>();
  test.check<half, half, float, float, 32, 8, 16>();
  test.check<half, half, half, half, 16, 16, 16>();
  test.check<half, half, half, float, 16, 16, 16>();
  test.check<half, half, float, half, 16, 16, 16>();
  test.check<bfloat16, bfloat16, float, float, 16, 16, 16>();
  test.check<bfloat16, bfloat16, float, float, 16, 16, 32>();
  test.check<int8_t, int8_t, int, int, 16, 16, 16>();
  test.check<int8_t, int8_t, int, int, 16, 16, 32>();
  test.check<int8_t, int8_t, int, int, 16, 16, 64>();
  test.check<uint8_t, uint8_t, int, int, 16, 16, 16>();
  test.check<uint8_t, int8_t, int, int, 16, 16, 16>();
  test.check<int8_t, uint8_t, int, int, 16, 16, 16>();
  test.check<tf32, tf32, float, float, 16, 16, 8>();
  test.check<float, float, float, float, 16, 16, 4>();
  test.check<double, double, double, double, 16, 16, 4>();
  test.check<double, double, double, double, 8, 8, 4>();

  EXPECT(test.untested.empty());
  std::printf("%s lists %zu combinations, and all are right\n",
              test.queue.get_device().get_info<sycl::info::device::name>().c_str(), listed);
}

// The core functions of a bfloat16, and sycl_ext_oneapi_bfloat16_math_functions.
// RUN: %falx -O2 --offload-arch=gfx942 %s -o %t && %t
#include "host_and_device.hpp"

#include <sycl/ext/oneapi/experimental/bfloat16_math.hpp>

namespace extension = sycl::ext::oneapi::experimental;
using sycl::ext::oneapi::bfloat16;
using triple = sycl::marray<bfloat16, 3>;
using pair = sycl::vec<bfloat16, 2>;

static_assert(SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS == 1);
static_assert(std::is_same_v<decltype(sycl::sqrt(bfloat16())), float>);
static_assert(std::is_same_v<decltype(sycl::pow(bfloat16(), 2)), float>);
static_assert(std::is_same_v<decltype(extension::isnan(triple())), sycl::marray<bool, 3>>);
static_assert(std::is_same_v<decltype(extension::isnan(pair())), sycl::vec<std::int16_t, 2>>);

namespace with_both {
using namespace sycl;
using namespace extension;
static_assert(std::is_same_v<decltype(fma(bfloat16(), bfloat16(), bfloat16())), bfloat16>);
static_assert(std::is_same_v<decltype(exp(triple())), triple>);
static_assert(std::is_same_v<decltype(rsqrt(1.0f)), float>);
} // namespace with_both

int core(int one) {
  const bfloat16 four = 4 * one;
  CHECK(sycl::sqrt(four) == 2 && sycl::fmax(four, 5.5f) == 5.5f && sycl::pow(four, four) == 256);
  CHECK(sycl::isfinite(four) && !sycl::isnan(four) && !sycl::isinf(four) && sycl::signbit(-four));
  return 0;
}

int scalars(int one) {
  using namespace extension;
  const bfloat16 x = 2.5f * one, four = 4 * one, nan = std::numeric_limits<bfloat16>::quiet_NaN();
  CHECK(fabs(-x) == x && ceil(x) == 3 && floor(x) == 2 && rint(x) == 2 && trunc(-x) == -2);
  CHECK(sqrt(four) == 2 && rsqrt(four) == 0.5f && exp2(four) == 16 && log2(four) == 2);
  CHECK(exp(x) == bfloat16(12.1825f) && exp10(x) == bfloat16(316.228f));
  CHECK(log(x) == bfloat16(0.916291f) && log10(x) == bfloat16(0.39794f));
  CHECK(sin(x) == bfloat16(0.598472f) && cos(x) == bfloat16(-0.801144f));
  CHECK(fmin(x, four) == x && fmax(x, four) == 4 && fmin(nan, x) == x && fmax(x, nan) == x);
  CHECK(isnan(nan) && !isnan(x));
  return 0;
}

/// 7 * 37 is midway between 258 and 260, and a float would lose the addend that decides.
int rounds_once(int one) {
  const bfloat16 a = 7 * one, b = 37, tiny = 0x1p-100f;
  CHECK(extension::fma(a, b, tiny) == 260 && extension::fma(a, b, -tiny) == 258);
  CHECK(extension::fma(-a, b, tiny) == -258 && extension::fma(a, b, bfloat16(0)) == 260);
  return 0;
}

int vectors(int one) {
  const triple x(one, 4, 9);
  const triple roots = extension::sqrt(x), sums = extension::fma(x, x, roots);
  CHECK(roots[2] == 3 && sums[0] == 2 && sums[1] == 18 && sums[2] == 84);
  const auto negative = extension::isnan(extension::log(x - bfloat16(2)));
  CHECK(negative[0] && !negative[1] && !negative[2]);
  const pair y(one, -3), larger = extension::fmax(y, y.swizzle<1, 0>());
  CHECK(larger[0] == 1 && larger[1] == 1 && extension::isnan(extension::sqrt(y))[1] == -1);
  return 0;
}

int main() {
  sycl::queue queue;
  EXPECT(queue.get_device().has(sycl::aspect::ext_oneapi_bfloat16_math_functions));
  EXPECT_ON_HOST_AND_DEVICE(queue, core);
  EXPECT_ON_HOST_AND_DEVICE(queue, scalars);
  EXPECT_ON_HOST_AND_DEVICE(queue, rounds_once);
  EXPECT_ON_HOST_AND_DEVICE(queue, vectors);
}

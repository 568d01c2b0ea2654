// half, bfloat16, bit_cast, span and the function objects.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "host_and_device.hpp"

#include <array>
#include <functional>
#include <sstream>
#include <vector>

using std::is_same_v;
using sycl::half;
using sycl::ext::oneapi::bfloat16;

static_assert(SYCL_EXT_ONEAPI_BFLOAT16 == 1);
static_assert(sizeof(half) == 2 && alignof(half) == 2 && std::is_trivial_v<half>);
static_assert(sizeof(bfloat16) == 2 && std::is_trivial_v<bfloat16>);
static_assert(is_same_v<decltype(half() + 1), half> && is_same_v<decltype(1.0f * half()), float> &&
              is_same_v<decltype(half() / 1.0), double> && is_same_v<decltype(-half()), half>);
static_assert(half(1.5f) * 2 == 3 && std::numeric_limits<half>::max() == 65504);

static_assert(sycl::known_identity_v<std::plus<>, half> == 0);
static_assert(sycl::known_identity_v<sycl::multiplies<double>, const double> == 1);
static_assert(sycl::known_identity_v<sycl::bit_and<>, unsigned char> == 255);
static_assert(sycl::known_identity_v<sycl::minimum<int>, int> == 0x7fffffff);
static_assert(sycl::known_identity_v<sycl::maximum<>, unsigned> == 0);
static_assert(sycl::known_identity_v<sycl::maximum<>, half> < -65504);
static_assert(sycl::known_identity_v<sycl::logical_and<>, bool>);
static_assert(!sycl::has_known_identity_v<sycl::logical_or<>, int> &&
              !sycl::has_known_identity_v<sycl::bit_or<>, float> &&
              !sycl::has_known_identity_v<sycl::minimum<int>, long> &&
              !sycl::has_known_identity_v<std::minus<>, int> &&
              !sycl::has_known_identity_v<sycl::plus<>, int[2]>);

static_assert(sizeof(sycl::span<int, 3>) == sizeof(int *));
static_assert(std::is_trivially_copyable_v<sycl::span<int>>);
static_assert(!std::is_constructible_v<sycl::span<int>, const std::vector<int> &> &&
              !std::is_constructible_v<sycl::span<int>, std::vector<int>> &&
              !std::is_constructible_v<sycl::span<int, 2>, int (&)[3]> &&
              !std::is_convertible_v<sycl::span<int>, sycl::span<int, 2>> &&
              std::is_convertible_v<sycl::span<int, 2>, sycl::span<const int>>);

template <typename T> int bits(T x) { return sycl::bit_cast<std::uint16_t>(x); }

template <typename T> int arithmetic(int one) {
  using limits = std::numeric_limits<T>;
  T x = one;
  CHECK(x + limits::epsilon() > x && x + limits::epsilon() / 2 == x);
  CHECK(++x == 2 && x++ == 2 && x-- == 3 && --x == 1);
  CHECK((x += 5) == 6 && (x -= x / 3) == 4 && (x *= 0.5) == 2 && (x /= 8.0f) == 0.25);
  CHECK(bits(-(x - x)) == 0x8000 && !(x - x));
  CHECK(limits::max() * (one + 1) == limits::infinity() && limits::lowest() == -limits::max());
  CHECK(bits(limits::denorm_min() * one) == 1 && limits::min() / (one + 1) > 0);
  const T undefined = limits::infinity() * (one - 1);
  CHECK(undefined != undefined && limits::signaling_NaN() != limits::signaling_NaN());
  CHECK(test::holds(sycl::vec<T, 2>(x, 3) * 4 + 1, 2, 13));
  return 0;
}

int conversions(int one) {
  CHECK(bits(half(2048 + one)) == 0x6800 && bits(half(2050 + one)) == 0x6802);
  CHECK(bits(half(65519.0f * one)) == 0x7bff && bits(half(65520.0f * one)) == 0x7c00);
  // By way of float this would be a tie, and round down.
  CHECK(bits(half(one + 0x1p-11 + 0x1p-40)) == 0x3c01);
  CHECK(static_cast<int>(half(-2.75f * one)) == -2);

  CHECK(bits(bfloat16(256 + one)) == 0x4380 && bits(bfloat16(258 + one)) == 0x4382);
  const bfloat16 small_payload = sycl::bit_cast<float>(0x7f800000 + one);
  CHECK(small_payload != small_payload);
  const half from_bfloat = bfloat16(half(one));
  CHECK(from_bfloat == 1 && from_bfloat == bfloat16(one));
  const sycl::vec<float, 1> between(257.0f * one);
  CHECK(between.convert<bfloat16, sycl::rounding_mode::rtp>()[0] == 258);
  return 0;
}

int function_objects(int one) {
  CHECK(sycl::plus()(one, 0.5) == 1.5 && sycl::bit_xor<int>()(one, 3) == 2);
  CHECK(sycl::logical_and<int>()(one, 2) == 1 && sycl::logical_or<>()(one - 1, true));
  CHECK(sycl::minimum<>()(one, 0.5f) == 0.5f && sycl::maximum<half>()(one, 2) == 2);
  CHECK(sycl::signbit(sycl::minimum<>()(-0.0f * one, 0.0f)));
  CHECK(test::holds(sycl::maximum<>()(sycl::int2(one, 5), sycl::int2(2, 3)), 2, 5));
  return 0;
}

int spans(int one) {
  int values[] = {one, 2, 3, 4};
  const sycl::span all(values);
  static_assert(all.extent == 4 && decltype(all.subspan<1>())::extent == 3);
  CHECK(all.front() == 1 && all.back() == 4 && *all.rbegin() == 4 && all.size_bytes() == 16);
  CHECK(all.first<2>()[1] == 2 && all.last<2>()[0] == 3 && all.last(one)[0] == 4);
  CHECK(all.subspan(one, 2).back() == 3 && all.subspan(3 + one).empty());
  CHECK(sycl::span(values + one, values + 3).size() == 2 && sycl::span<int>(values, 0).empty());
  sycl::as_writable_bytes(all)[4] = std::byte{9};
  CHECK(values[1] == 9 && sycl::as_bytes(all).extent == 16);
  const std::array<int, 2> pair{one, 7};
  CHECK(sycl::span(pair).back() == 7 && sycl::span<int>().data() == nullptr);
  return 0;
}

template <typename T> void standard_library() {
  EXPECT(std::hash<T>()(0.0f) == std::hash<T>()(-0.0f) && std::hash<T>()(1) != std::hash<T>()(2));
  std::stringstream text;
  T read = 0;
  text << T(1.5f);
  EXPECT(text >> read && read == 1.5f);
}

int main() {
  sycl::queue queue;
  EXPECT_ON_HOST_AND_DEVICE(queue, arithmetic<half>);
  EXPECT_ON_HOST_AND_DEVICE(queue, arithmetic<bfloat16>);
  EXPECT_ON_HOST_AND_DEVICE(queue, conversions);
  EXPECT_ON_HOST_AND_DEVICE(queue, function_objects);
  EXPECT_ON_HOST_AND_DEVICE(queue, spans);
  standard_library<half>();
  standard_library<bfloat16>();

  std::vector<int> numbers{1, 2, 3};
  EXPECT(sycl::span(numbers).data() == numbers.data());
  EXPECT(sycl::span(numbers.begin() + 1, numbers.end()).front() == 2);
}

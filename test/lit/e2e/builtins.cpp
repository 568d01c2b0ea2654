// The integer, common, geometric, relational and native functions, and the argument forms of the
// maths functions.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "host_and_device.hpp"

#include <cmath>

using namespace sycl;
using std::is_same_v;
using test::holds;

static_assert(is_same_v<decltype(sycl::pow(1.0f, 2)), float> &&
              is_same_v<decltype(sycl::sqrt(half())), half> &&
              is_same_v<decltype(sycl::sin(double4().lo())), double2> &&
              is_same_v<decltype(sycl::ilogb(mhalf2())), mint2> &&
              is_same_v<decltype(sycl::nan(ulong2())), double2> &&
              is_same_v<decltype(native::exp(1.0)), float> &&
              is_same_v<decltype(sycl::isnan(half2())), short2> &&
              is_same_v<decltype(sycl::any(int2())), int> &&
              is_same_v<decltype(sycl::upsample(char2(), uchar2())), short2>);

bool near(float value, float expected, float tolerance = 1e-6f) {
  return sycl::fabs(value - expected) <= tolerance * sycl::fabs(expected);
}

template <typename T> int integers(int runtime_one) {
  constexpr T most = std::numeric_limits<T>::max(), least = std::numeric_limits<T>::min();
  constexpr int width = 8 * sizeof(T);
  const T one = runtime_one, zero = one - 1, three = one + 2, top = most - zero;
  CHECK(sycl::add_sat(top, one) == most && sycl::add_sat(three, one) == 4);
  CHECK(sycl::sub_sat(least, one) == least && sycl::sub_sat(three, one) == 2);
  CHECK(sycl::mad_sat(top, top, top) == most && sycl::mad_sat(three, three, one) == 10);
  CHECK(sycl::hadd(top, T(top - 1)) == most - 1 && sycl::rhadd(top, T(top - 1)) == most);
  CHECK(sycl::abs_diff(one, three) == 2 && sycl::abs(three) == 3);
  CHECK(sycl::clz(zero) == width && sycl::clz(three) == width - 2 && sycl::clz(T(~zero)) == 0);
  CHECK(sycl::ctz(zero) == width && sycl::ctz(T(8 * one)) == 3 &&
        sycl::popcount(T(~zero)) == width);
  CHECK(sycl::rotate(three, T(width + 1)) == 6 && sycl::rotate(three, zero) == 3);
  CHECK(sycl::rotate(three, T(-1)) == T(1ull << (width - 1) | 1));
  CHECK(sycl::clamp(top, one, three) == 3 && sycl::min(top, least) == least);
  CHECK(sycl::bitselect(T(12), T(10), T(2 * three)) == 10 &&
        sycl::select(one, three, one > 0) == 3);
  if constexpr (std::is_signed_v<T>) {
    CHECK(sycl::add_sat(least, T(-one)) == least && sycl::sub_sat(top, T(-one)) == most);
    CHECK(sycl::mad_sat(least, top, one) == least && sycl::abs(T(-top)) == most);
    CHECK(sycl::mul_hi(least, T(2 * one)) == -1 && sycl::mad_hi(top, T(8), one) == 4);
    CHECK(sycl::hadd(T(-three), zero) == -2 && sycl::any(T(-one)) && !sycl::all(one));
  } else {
    CHECK(sycl::mul_hi(top, top) == most - 1 && sycl::mad_hi(top, top, three) == 1);
  }
  return 0;
}

int integer_vectors(int one) {
  const int4 v(-one, 2, -3, 4);
  CHECK(holds(sycl::abs(v.even()), 1, 3) && holds(sycl::max(v, 0), 0, 2, 0, 4));
  CHECK(holds(sycl::clamp(v, -2, 3), -1, 2, -2, 3) && holds(sycl::min(v.lo(), v.hi()), -3, 2));
  CHECK(holds(sycl::mad24(v, v, v), 0, 6, 6, 20) && sycl::mul24(0xffffffu, 2u * one) == 0x1fffffe);
  CHECK(sycl::mul24(-0x800000, 3 * one) == -0x1800000);
  CHECK(holds(sycl::upsample(v.lo(), uint2(~0u, 1)), -1, 0x200000001));
  CHECK(sycl::upsample(std::uint8_t(0xfe + one), std::uint8_t(2)) == 0xff02);
  CHECK(sycl::any(v) == 1 && sycl::all(v) == 0 && sycl::all(v.even()) == 1 && !sycl::any(v.odd()));
  CHECK(sycl::any(mint2(one, 2) == 2) && !sycl::all(mint2(one, 2) == 2));
  CHECK(holds(sycl::select(float4(0), float4(1), v), 1, 0, 1, 0));
  CHECK(holds(sycl::select(half2(0), half2(1), ushort2(0x8000, one)), 1, 0));
  CHECK(holds(sycl::select(mint2(0), mint2(1), mbool2(one, false)), 1, 0));
  return 0;
}

template <typename T> int common_and_relational(int runtime_one) {
  using limits = std::numeric_limits<T>;
  using V = vec<T, 4>;
  const T one = runtime_one, undefined = limits::quiet_NaN() * one;
  const V v = V(-2, 0.5, 1, 3) * one, odd(undefined, -limits::infinity(), limits::min() / 2, one);
  CHECK(holds(sycl::clamp(v, 0, 1), 0, 0.5, 1, 1) && sycl::max(one, T(2)) == 2);
  CHECK(holds(sycl::mix(v, V(2), 0.5), 0, 1.25, 1.5, 2.5) && holds(sycl::step(1, v), 0, 0, 1, 1));
  CHECK(holds(sycl::smoothstep(0, 2, v), 0, 0.15625, 0.5, 1));
  CHECK(holds(sycl::sign(odd), 0, -1, 1, 1) && sycl::signbit(sycl::sign(-(one - one))));
  CHECK(near(sycl::degrees(one), 57.29578f, 1e-3f) && near(sycl::radians(one), 0.0174533f, 1e-3f));

  CHECK(holds(sycl::isnan(odd), -1, 0, 0, 0) && holds(sycl::isinf(odd), 0, -1, 0, 0));
  CHECK(holds(sycl::isfinite(odd), 0, 0, -1, -1) && holds(sycl::isnormal(odd), 0, 0, 0, -1));
  CHECK(holds(sycl::signbit(v), -1, 0, 0, 0) && holds(sycl::isequal(odd, V(1)), 0, 0, 0, -1));
  CHECK(holds(sycl::isnotequal(odd, odd), -1, 0, 0, 0) &&
        holds(sycl::isless(odd, v), 0, -1, -1, -1));
  CHECK(holds(sycl::islessgreater(odd, V(1)), 0, -1, -1, 0));
  CHECK(sycl::isgreater(T(2), one) && sycl::isgreaterequal(one, one) &&
        sycl::islessequal(one, one));
  CHECK(sycl::isunordered(one, undefined) && !sycl::isordered(undefined, one));
  CHECK(holds(sycl::isless(marray<T, 2>(one, 3), marray<T, 2>(2)), true, false));
  CHECK(sycl::bitselect(one, T(-2), T(-0.0f)) == -1 && sycl::isnan(sycl::nan(0u)));
  return 0;
}

template <typename T> int geometric(int one) {
  using limits = std::numeric_limits<T>;
  const vec<T, 4> p = vec<T, 4>(3, 4, 12, 9) * one;
  const marray<T, 3> x(one, 0, 0), y(0, one, 0);
  CHECK(sycl::dot(p, p) == 250 && sycl::dot(p.lo(), p.hi()) == 72 && sycl::dot(p[0], p[1]) == 12);
  CHECK(holds(sycl::cross(x, y), 0, 0, 1) && holds(sycl::cross(p, p + 1), -8, 9, -1, 0));
  CHECK(near(sycl::length(p.lo()), 5) && near(sycl::distance(x * 3, y * 4), 5));
  CHECK(near(sycl::normalize(p.lo())[1], 0.8f, 1e-3f) && near(sycl::normalize(-p[0]), -1));
  // The squares of these overflow and underflow.
  for (const T scale : {T(limits::max() / 8), limits::denorm_min()}) {
    CHECK(near(sycl::length(p.lo() * scale) / scale, 5, 1e-3f));
    CHECK(near(sycl::normalize(p.lo() * scale)[0], 0.6f, 1e-3f));
  }
  CHECK(holds(sycl::normalize(x - x), 0, 0, 0) && sycl::length(x - x) == 0);
  const auto along_infinity = sycl::normalize(vec<T, 2>(-limits::infinity(), one));
  CHECK(near(along_infinity[0], -1) && along_infinity[1] == 0);
  return 0;
}

int approximations(int one) {
  const float x = 0.75f * one, loose = 1e-4f;
  CHECK(near(native::sin(x), 0.681639f, loose) && near(native::cos(x), 0.731689f, loose));
  CHECK(near(native::tan(x), 0.931596f, loose) && near(native::exp(x), 2.117f, loose));
  CHECK(near(native::exp2(x), 1.681793f, loose) && near(native::exp10(x), 5.623413f, loose));
  CHECK(near(native::log(x), -0.287682f, loose) && near(native::log2(x), -0.415037f, loose));
  CHECK(near(native::log10(x), -0.124939f, loose) && near(native::powr(x, 3), 0.421875f, loose));
  CHECK(near(native::sqrt(x), 0.866025f, loose) && near(native::rsqrt(x), 1.154701f, loose));
  CHECK(near(native::recip(float2(x))[1], 1.333333f, loose));
  CHECK(near(half_precision::divide(mfloat2(3), mfloat2(x))[0], 4, loose));
  CHECK(near(half_precision::sin(60000 * x), -0.172306f, 1e-3f));
  const float2 p(3 * one, 4);
  CHECK(near(fast_length(p), 5, loose) && near(fast_distance(p, -p), 10, loose));
  CHECK(near(fast_normalize(p).x(), 0.6f, loose) && holds(fast_normalize(p - p), 0, 0));
  return 0;
}

int maths_arguments(int one) {
  const float4 v = float4(-1.25f, 4, 9, 0.5f) * one;
  CHECK(holds(sycl::fabs(v), 1.25, 4, 9, 0.5) && holds(sycl::fmax(v, 1), 1, 4, 9, 1));
  CHECK(holds(sycl::fma(v.lo(), v.hi(), float2(1)), -10.25, 3));
  CHECK(holds(sycl::ldexp(v.hi(), 2), 36, 2) && holds(sycl::pown(v.hi(), int2(2, 3)), 81, 0.125));
  CHECK(holds(sycl::floor(marray<half, 5>(v[0])), -2, -2, -2, -2, -2));
  float4 whole;
  CHECK(holds(sycl::fract(v, &whole), 0.75, 0, 0, 0.5) && holds(whole, -2, 4, 9, 0));
  int2 exponent;
  const auto pointer = decorated_private_ptr<int2>(&exponent);
  CHECK(holds(sycl::frexp(v.odd(), pointer), 0.5, 0.5) && holds(exponent, 3, 0));
  CHECK(holds(sycl::remquo(v.lo() * 100, float2(3), &exponent), 1, 1) && holds(exponent, -42, 5));
  // The output is the argument.
  whole = v;
  CHECK(holds(sycl::modf(whole, &whole), -0.25, 0, 0, 0.5) && holds(whole, -1, 4, 9, 0));
  // Both namespaces are in use, and the call is not ambiguous.
  CHECK(sqrt(4.0 * one) == 2 && fabs(v[0]) == 1.25f);
  {
    using namespace std;
    CHECK(near(pow(v[1], 2), 16) && fmax(v[1], 5) == 5 && fma(v[1], 2, v[2]) == 17);
    CHECK(near(hypot(v[1], 3), 5) && atan2(0, v[1]) == 0 && fmod(v[2], 2) == 1);
    CHECK(holds(fmin(v.lo(), 1), -1.25, 1) && copysign(half(one), half(-1)) == -1);
  }
  CHECK(sycl::max<float>(v[0], 0) == 0 && sycl::min<int>(v[1], 9ul) == 4);
  CHECK(sycl::clamp<float>(v[2], 0, 1) == 1 && sycl::min<int>(one, 2) == 1);
  // In float the sum would round to a tie between two halves.
  CHECK(sycl::fma(half(3 * one), half(683), half(0x1p-24)) == 2050);
  CHECK(sycl::smoothstep(half(0.39915f), half(0.71304f), half(0.45679f * one)) == 0.0888671875f);
  return 0;
}

// A program's own function is not displaced by ours, which a half brings into the look-up.
namespace own {
template <typename T> char clamp(T, T, T);
static_assert(std::is_same_v<decltype(clamp<half>(half(), 0, 1)), char>);
} // namespace own

int main() {
  queue queue;
  EXPECT_ON_HOST_AND_DEVICE(queue, integers<signed char>);
  EXPECT_ON_HOST_AND_DEVICE(queue, integers<unsigned short>);
  EXPECT_ON_HOST_AND_DEVICE(queue, integers<int>);
  EXPECT_ON_HOST_AND_DEVICE(queue, integers<long long>);
  EXPECT_ON_HOST_AND_DEVICE(queue, integers<unsigned long>);
  EXPECT_ON_HOST_AND_DEVICE(queue, integer_vectors);
  EXPECT_ON_HOST_AND_DEVICE(queue, common_and_relational<half>);
  EXPECT_ON_HOST_AND_DEVICE(queue, common_and_relational<float>);
  EXPECT_ON_HOST_AND_DEVICE(queue, geometric<half>);
  EXPECT_ON_HOST_AND_DEVICE(queue, geometric<float>);
  EXPECT_ON_HOST_AND_DEVICE(queue, geometric<double>);
  EXPECT_ON_HOST_AND_DEVICE(queue, approximations);
  EXPECT_ON_HOST_AND_DEVICE(queue, maths_arguments);
}

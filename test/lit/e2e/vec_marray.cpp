// vec, its swizzles and conversions, and marray.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#define SYCL_SIMPLE_SWIZZLES
#include "host_and_device.hpp"

#include <complex>

using namespace sycl;
using std::is_same_v;
using test::holds;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && float3::byte_size() == 16);
static_assert(sizeof(char2) == 2 && alignof(half8) == 16 && alignof(double16) == 64);
static_assert(sizeof(mfloat3) == 12 && alignof(mfloat3) == 4 && sizeof(mhalf3) == 6);
static_assert(std::is_trivial_v<half4> && std::is_standard_layout_v<int3> &&
              std::is_trivially_copyable_v<mdouble2>);
static_assert(is_same_v<ulonglong2, vec<unsigned long long, 2>> && is_same_v<schar3, char3> &&
              is_same_v<vec<sycl::cl_float, 4>, cl_float4>);
static_assert(is_same_v<decltype(vec(1.0f, 2.0f)), float2>);
static_assert(is_same_v<decltype(half2() < half2()), short2> &&
              is_same_v<decltype(!double2()), long2> && is_same_v<decltype(mint2() == 1), mbool2>);
static_assert((int2(1, 2) * 3 + int2(1))[1] == 7 && (mint2(1, 2) << 2)[1] == 8);
static_assert(!std::is_convertible_v<float, float2> && !std::is_convertible_v<float2, float> &&
              !std::is_constructible_v<float4, float2, float> &&
              !std::is_constructible_v<float4, int2, int2>);
static_assert(!std::is_invocable_v<std::modulus<>, float2, float2> &&
              !std::is_invocable_v<std::plus<>, float2, int2> &&
              !std::is_invocable_v<std::plus<>, float2, mfloat2> &&
              !std::is_invocable_v<std::plus<>, vec<std::byte, 2>, std::byte>);
static_assert(std::is_assignable_v<decltype(int2().yx()), int2> &&
              !std::is_assignable_v<decltype(int2().xx()), int2> &&
              !std::is_assignable_v<decltype(int2().xx()), decltype(int2().xx())> &&
              !std::is_assignable_v<decltype(std::declval<const int2 &>().yx()), int2>);

int construction(int one) {
  const int2 pair(one, 2);
  CHECK(holds(int3(one), 1, 1, 1) && holds(int2{}, 0, 0) && holds(mint2(), 0, 0));
  CHECK(holds(int8(pair, 3.5, pair.yx(), int3(one + 6)), 1, 2, 3, 2, 1, 7, 7, 7));
  CHECK(holds(marray<half, 5>(mhalf2(one), 2, mhalf2(3.0, 4.0f)), 1, 1, 2, 3, 4));
  float4 v = {1, 2, 3, 4};
  CHECK(v.x() == 1 && v.g() == 2 && v.s2() == 3 && v[2 + one] == 4);
  v = one;
  v.w() = 5;
  CHECK(holds(v, 1, 1, 1, 5) && int16(one).sF() == 1);

  vec<int, 1> single = one;
  const double converted = single + 1;
  CHECK(converted == 2 && static_cast<half>(single) == 1 && holds(single + pair, 2, 3));
  single = pair.swizzle<elem::y>();
  CHECK(single == 2 && vec<int, 1>(pair.lo()) == 1 && vec<float, 1>(single) == 2);
  return 0;
}

/// A vec has -1 for true, and an marray has true, which is what -1 converts to.
template <typename V> int operators(int one) {
  const V a(6 * one, -7, 8), b(one, 2, 8);
  CHECK(holds(a + b, 7, -5, 16) && holds(1 - a, -5, 8, -7) && holds(a * 2, 12, -14, 16));
  CHECK(holds(a / b, 6, -3, 1) && holds(a % b, 0, -1, 0) && holds(-a, -6, 7, -8));
  CHECK(holds(a & b, 0, 0, 8) && holds(a | 1, 7, -7, 9) && holds(a ^ b, 7, -5, 0));
  CHECK(holds(b << 1, 2, 4, 16) && holds(a >> 1, 3, -4, 4) && holds(~+b, -2, -3, -9));
  CHECK(holds(a == b, 0, 0, -1) && holds(a != b, -1, -1, 0) && holds(a < b, 0, -1, 0));
  CHECK(holds(a > b, -1, 0, 0) && holds(a <= 6, -1, -1, 0) && holds(6 >= a, -1, -1, 0));
  CHECK(holds((a - b) && b, -1, -1, 0) && holds((a - b) || 0, -1, -1, 0));
  CHECK(holds(!(a - b), 0, 0, -1));
  V c = b;
  CHECK(holds(c++, 1, 2, 8) && holds(++c, 3, 4, 10) && holds(c--, 3, 4, 10) && holds(--c, 1, 2, 8));
  CHECK(holds(((c += b) *= 3) -= 1, 5, 11, 47) && holds((c <<= 1) %= 4, 2, 2, 2));
  // The scalar is one of the elements that change.
  c = b;
  CHECK(holds(c += c[0], 2, 3, 9));
  return 0;
}

int other_elements(int one) {
  const vec<std::byte, 2> bytes(std::byte(one), std::byte{6});
  CHECK(holds(~bytes & std::byte{7}, 6, 1) && holds(bytes.convert<float>(), 1, 6));
  CHECK(holds(uchar2(200, one) + 100, 44, 101) && holds(half2(one, 3) / 2, 0.5, 1.5));
  const float2 undefined(sycl::nan(0u), one);
  CHECK(holds(undefined == undefined, 0, -1) && holds(undefined != undefined, -1, 0));
  const std::complex<float> i(0, one);
  CHECK(holds(marray<std::complex<float>, 2>(i, 2.0f) + i, i + i, 2.0f + i));
  marray<int, 37> many(one);
  int sum = 0;
  for (int element : many += many)
    sum += element;
  CHECK(sum == 74);
  return 0;
}

int swizzles(int one) {
  int4 v(one, 2, 3, 4);
  CHECK(holds(v.wzyx(), 4, 3, 2, 1) && holds(v.bgr().zx(), 1, 3) && holds(v.xxxx(), 1, 1, 1, 1));
  CHECK(holds(v.lo(), 1, 2) && holds(v.hi(), 3, 4) && holds(v.even(), 1, 3) && v.odd().y() == 4);
  CHECK(holds(v.xy() * v.zw() + v.xx(), 4, 9) && holds(10 - v.ww(), 6, 6) &&
        holds(-v.yx(), -2, -1));
  CHECK(holds(v.xz() < int2(2), -1, 0) && holds(v.zy().convert<float>() / 2, 1.5, 1));
  v.wzyx() = v;
  CHECK(holds(v, 4, 3, 2, 1));
  v.xy() = v.yx();
  v.zw() = 7;
  CHECK(holds(v, 3, 4, 7, 7));
  int4 other(0);
  other.xz() = v.xz();
  other.yw() += v.xy();
  ++other.hi().yx();
  CHECK(holds(other.lo()--, 3, 3) && holds(other, 2, 2, 8, 5));

  int3 three(one, 2, 3);
  CHECK(three.hi().x() == 3 && three.odd().x() == 2);
  v.wzy().hi() = three.xy();
  CHECK(holds(v, 3, 1, 7, 7));
  return 0;
}

int memory(int one) {
  short values[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  short3 v;
  v.load(one, values);
  v.zyx().store(2 * one, values);
  CHECK(holds(v, 3, 4, 5) && values[5] == 5 && values[6] == 5 && values[8] == 3);
  const auto pointer = raw_private_ptr<short>(values);
  v.zx().load(0, pointer);
  v.store(one, pointer);
  CHECK(holds(v, 1, 4, 0) && values[3] == 1 && values[5] == 0 && values[6] == 5);
  CHECK(holds(float2(one, -2).as<uint2>(), 0x3f800000, 0xc0000000));
  CHECK(holds(ushort2(one, 0x302).yx().as<uchar4>(), 2, 3, 1, 0));
  return 0;
}

int rounding(int one) {
  using mode = rounding_mode;
  const float4 v = float4(2.5f, -2.5f, 3.5f, -0.25f) * one;
  CHECK(holds(v.convert<int>(), 2, -2, 4, 0) && holds(v.convert<int, mode::rte>(), 2, -2, 4, 0));
  CHECK(holds(v.convert<int, mode::rtz>(), 2, -2, 3, 0));
  CHECK(holds(v.convert<long, mode::rtp>(), 3, -2, 4, 0));
  CHECK(holds(v.convert<half>().convert<short, mode::rtn>(), 2, -3, 3, -1));

  const int4 wide = int4(0x1000001, -0x1000003, 0x7fffffff, 4) * one;
  CHECK(holds(wide.convert<float>(), 0x1000000, -0x1000004, 0x1p31, 4));
  CHECK(holds(wide.convert<float, mode::rtz>(), 0x1000000, -0x1000002, 0x7fffff80, 4));
  CHECK(holds(wide.convert<float, mode::rtp>(), 0x1000002, -0x1000002, 0x1p31, 4));
  CHECK(holds(wide.convert<float, mode::rtn>(), 0x1000000, -0x1000004, 0x7fffff80, 4));
  CHECK(holds(ulong2(-one, one).convert<double, mode::rtz>(), 0x1.fffffffffffffp63, 1));

  const float infinity = std::numeric_limits<float>::infinity();
  const double4 extreme = double4(1e9, -1e9, 1e-30, infinity) * one;
  CHECK(holds(extreme.convert<half, mode::rtz>(), 65504, -65504, 0, infinity));
  CHECK(holds(extreme.convert<half, mode::rtp>(), infinity, -65504, 0x1p-24, infinity));
  CHECK(holds(wide.convert<half, mode::rtn>(), 65504, -infinity, 65504, 4));
  return 0;
}

int main() {
  queue queue;
  EXPECT_ON_HOST_AND_DEVICE(queue, construction);
  EXPECT_ON_HOST_AND_DEVICE(queue, operators<int3>);
  EXPECT_ON_HOST_AND_DEVICE(queue, operators<char3>);
  EXPECT_ON_HOST_AND_DEVICE(queue, operators<mlong3>);
  EXPECT_ON_HOST_AND_DEVICE(queue, other_elements);
  EXPECT_ON_HOST_AND_DEVICE(queue, swizzles);
  EXPECT_ON_HOST_AND_DEVICE(queue, memory);
  EXPECT_ON_HOST_AND_DEVICE(queue, rounding);
}

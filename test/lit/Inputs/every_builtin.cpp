// One nd-range kernel that uses every builtin, and one that uses the whole C maths library.
#include "bare_kernel.hpp"

#include <math.h>

template <typename T> T all_collectives(T (*run)(team, collective, combiner, T), T x) {
  return run(team::sub_group, collective::reduce, combiner::add, x) +
         run(team::sub_group, collective::exclusive_scan, combiner::max, x) +
         run(team::work_group, collective::inclusive_scan, combiner::multiply, x) +
         run(team::work_group, collective::reduce, combiner::min, x);
}

void builtins(std::uint64_t *out, double *real) {
  kernel<class builtins>([=] {
    auto *shared = static_cast<std::uint64_t *>(__falx_local_memory());
    auto *fixed = static_cast<std::uint64_t *>(__falx_static_local_memory(1000, 8));
    std::uint64_t x = __falx_global_id(1) + __falx_global_size(2) + __falx_global_offset(0) +
                      __falx_group_id(2) + __falx_group_count(1) + __falx_group_size(0) +
                      __falx_sub_group_max_size() + __falx_sub_group_id() + __falx_lane_id();
    shared[__falx_local_id(0)] = fixed[__falx_local_id(1)] = x;
    __falx_barrier(team::work_group);
    x += shared[out[0]] + fixed[out[1]];
    __falx_barrier(team::sub_group);
    x += __falx_broadcast(team::sub_group, x, 3) + __falx_broadcast(team::work_group, x, 70) +
         __falx_shuffle(x, out[item()]) + __falx_ballot(x & 1) +
         __falx_points_into(memory_space::local, reinterpret_cast<void *>(out[2])) +
         __falx_points_into(memory_space::global, reinterpret_cast<void *>(out[3]));
    x += __falx_clock(false) + __falx_clock(true);
    if (x & 2) {
      const std::uint64_t part = __falx_ballot_among(__falx_tangle(), x & 4);
      __falx_barrier_among(__falx_active_lanes());
      x += __falx_shuffle_among(part, x, out[4]);
    }
    out[item()] = all_collectives<std::int32_t>(__falx_collective_i32, x) +
                  all_collectives<std::uint32_t>(__falx_collective_u32, x) +
                  all_collectives<std::int64_t>(__falx_collective_i64, x) +
                  all_collectives<std::uint64_t>(__falx_collective_u64, x);
    float y = __falx_rsqrt_f32(all_collectives<float>(__falx_collective_f32, x));
    y = __falx_native_f32(native_function::sin, __falx_native_f32(native_function::cos, y));
    y = __falx_native_f32(native_function::exp2, __falx_native_f32(native_function::log2, y));
    y = __falx_native_f32(native_function::recip, __falx_native_f32(native_function::sqrt, y));
    y = __falx_native_f32(native_function::rsqrt, y);
    if (y == 0)
      __falx_exit();
    real[item()] = __falx_rsqrt_f64(all_collectives<double>(__falx_collective_f64, y));
    *static_cast<int *>(__falx_log()) = 1;
  });
}

template <typename T> class with;

template <typename T> void maths(T *data) {
  kernel<with<T>>([=] {
    T x = data[0], y = data[1], whole, *out = data + 2;
    int n;
    *out++ = acos(x) + acosh(x) + asin(x) + asinh(x) + atan(x) + atan2(x, y) + atanh(x) + cbrt(x);
    *out++ = ceil(x) + copysign(x, y) + cos(x) + cosh(x) + erf(x) + erfc(x) + exp(x) + exp2(x);
    *out++ = expm1(x) + fabs(x) + fdim(x, y) + floor(x) + fma(x, y, y) + fmax(x, y) + fmin(x, y);
    *out++ = fmod(x, y) + frexp(x, &n) + hypot(x, y) + ilogb(x) + lgamma(x) + log(x) + log10(x);
    *out++ = ldexp(x, n) + llrint(x) + llround(x) + log1p(x) + log2(x) + logb(x) + lrint(x);
    *out++ = lround(x) + modf(x, &whole) + nearbyint(x) + nextafter(x, y) + pow(x, y) + rint(x);
    *out++ = remainder(x, y) + remquo(x, y, &n) + round(x) + sin(x) + sinh(x) + sqrt(x) + tan(x);
    *out++ = scalbln(x, n) + scalbn(x, n) + tanh(x) + tgamma(x) + trunc(x) + whole;
    *out++ = exp10f(x) + exp10(double(x)) + __builtin_powi(x, n) + lgammaf_r(x, &n);
  });
}
template void maths(float *);
template void maths(double *);

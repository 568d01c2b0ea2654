// Before glibc 2.35 libmvec lacks most functions. Here it is a library with none.
// RUN: rm -rf %t && mkdir %t && cd %t && export FALX_DEVICE=cpu
// RUN: clang -shared -xc /dev/null -o libmvec.so.1
// RUN: %falx -O2 --offload-arch=x86-64-v2 --falx-save-images=. %s -o app
// RUN: llvm-nm -Duj old_glibc.x86-64-v2.so | grep -c _ZGV | grep -x '[4-9][0-9]'
// RUN: env LD_LIBRARY_PATH=%t ./app

// Each function is there for all three sizes of register.
// RUN: llvm-nm -DUj %falx_build/lib/libfalx-mvec.so | grep _ZGV | cut -d_ -f3 | sort | uniq -c \
// RUN:   | not grep -v '^ *3 '

// RUN: cp %falx_build/lib/libfalx.so.1 .
// RUN: not --crash env LD_LIBRARY_PATH=%t LD_PRELOAD=%t/libfalx.so.1 ./app 2>&1 | FileCheck %s
// CHECK: they need glibc 2.35's libmvec.so.1, or else {{.*}}libfalx-mvec.so
#include "check.hpp"

#include <array>

template <typename T> auto every_function(T x) {
  using namespace sycl;
  const T y = x + 1;
  return std::array{acos(x),     acosh(y), asin(x), asinh(x), atan(x),  atan2(x, y), atanh(x),
                    cbrt(x),     cos(x),   cosh(x), erf(x),   erfc(x),  exp(x),      exp10(x),
                    exp2(x),     expm1(x), log(x),  log10(x), log1p(x), log2(x),     pow(x, y),
                    hypot(x, y), sin(x),   sinh(x), tan(x),   tanh(x)};
}

template <typename T> void compare_with_host(sycl::queue &queue) {
  constexpr int count = 63, functions = std::tuple_size_v<decltype(every_function(T()))>;
  T *const got = sycl::malloc_shared<T>(count * functions, queue);
  queue
      .parallel_for(count,
                    [=](sycl::id<1> i) {
                      const auto values = every_function(T(int(i) + 1) / 64);
#pragma unroll
                      for (int f = 0; f < functions; ++f)
                        got[f * count + i] = values[f];
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    const auto wanted = every_function(T(i + 1) / 64);
    for (int f = 0; f < functions; ++f)
      EXPECT(std::abs(got[f * count + i] - wanted[f]) <=
             4 * std::numeric_limits<T>::epsilon() * std::abs(wanted[f]));
  }
  sycl::free(got, queue);
}

int main() {
  sycl::queue queue;
  compare_with_host<float>(queue);
  compare_with_host<double>(queue);
}

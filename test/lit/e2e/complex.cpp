// The complex numbers of sycl_ext_oneapi_complex agree with std::complex on the host.
// RUN: %falx -O2 --offload-arch=gfx942 %s -o %t && %t
#include "check.hpp"

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

#include <sstream>

namespace experimental = sycl::ext::oneapi::experimental;

/// Argument-dependent look-up finds the functions of either kind of complex.
template <typename Complex> static void compute(Complex z, Complex w, Complex *out) {
  using part = typename Complex::value_type;
  const Complex results[] = {z + w,
                             z * w,
                             z / w,
                             part(2) - z,
                             exp(z),
                             log(z),
                             sqrt(z),
                             sin(z),
                             atanh(w),
                             pow(z, w),
                             conj(z),
                             Complex(abs(z), arg(z)),
                             Complex(real(w), norm(w)),
                             z *= w};
  for (const Complex &each : results)
    *out++ = each;
}

template <typename T> static void compare(sycl::queue &queue, double tolerance) {
  using complex = experimental::complex<T>;
  complex *const got = sycl::malloc_shared<complex>(16, queue);
  got[0] = {1.5, -0.5}, got[1] = {0.25, 0.75};
  queue
      .single_task([=] {
        const sycl::marray<complex, 2> both(got[0], got[1]);
        got[14] = experimental::exp(both + both)[1];
        got[15] = experimental::pow(both, T(2))[0];
        compute(both[0], both[1], got);
      })
      .wait();

  const std::complex<double> z(1.5, -0.5), w(0.25, 0.75);
  std::complex<double> wanted[16];
  compute(z, w, wanted);
  wanted[14] = exp(w + w), wanted[15] = z * z;
  for (int i = 0; i < 16; ++i) {
    const std::complex<double> each = got[i];
    EXPECT(abs(each - wanted[i]) <= tolerance * abs(wanted[i]));
  }
  sycl::free(got, queue);
}

int main() {
  sycl::queue queue;
  compare<sycl::half>(queue, 2e-3);
  compare<float>(queue, 2e-6);
  compare<double>(queue, 1e-14);

  std::stringstream text;
  experimental::complex<float> read;
  text << experimental::complex<double>(1, -2);
  EXPECT(text.str() == "(1,-2)" && text >> read && read == experimental::complex<float>(1, -2));
  EXPECT(experimental::polar(2.0f) == 2.0f && experimental::imag(3) == 0);
}

// The functions of C's maths library that OpenCL, and so libclc, lacks or defines differently.

#include <limits>

namespace libclc {
int ilogb(float) __asm("_Z5ilogbf");
int ilogb(double) __asm("_Z5ilogbd");
} // namespace libclc

namespace {

/// glibc's result for a NaN.
template <typename T> int exponent(T X) {
  return __builtin_isnan(X) ? std::numeric_limits<int>::min() : libclc::ilogb(X);
}

int saturate(long Exponent) {
  return __builtin_elementwise_max(__builtin_elementwise_min(Exponent, 100'000L), -100'000L);
}

template <typename T> T integerPower(T Base, int Exponent) {
  T Result = 1;
  for (unsigned Left = Exponent < 0 ? 0u - Exponent : Exponent; Left; Left /= 2, Base *= Base)
    if (Left % 2)
      Result *= Base;
  return Exponent < 0 ? 1 / Result : Result;
}

} // namespace

extern "C" {

int ilogbf(float X) { return exponent(X); }
int ilogb(double X) { return exponent(X); }

long lrintf(float X) { return __builtin_rintf(X); }
long lrint(double X) { return __builtin_rint(X); }
long long llrintf(float X) { return __builtin_rintf(X); }
long long llrint(double X) { return __builtin_rint(X); }
long lroundf(float X) { return __builtin_roundf(X); }
long lround(double X) { return __builtin_round(X); }
long long llroundf(float X) { return __builtin_roundf(X); }
long long llround(double X) { return __builtin_round(X); }

float scalbnf(float X, int Exponent) { return __builtin_ldexpf(X, Exponent); }
double scalbn(double X, int Exponent) { return __builtin_ldexp(X, Exponent); }
float scalblnf(float X, long Exponent) { return __builtin_ldexpf(X, saturate(Exponent)); }
double scalbln(double X, long Exponent) { return __builtin_ldexp(X, saturate(Exponent)); }

void sincosf(float X, float *Sin, float *Cos) {
  *Sin = __builtin_sinf(X);
  *Cos = __builtin_cosf(X);
}

void sincos(double X, double *Sin, double *Cos) {
  *Sin = __builtin_sin(X);
  *Cos = __builtin_cos(X);
}

// What llvm.powi becomes.
float __falx_powif(float Base, int Exponent) { return integerPower(Base, Exponent); }
double __falx_powi(double Base, int Exponent) { return integerPower(Base, Exponent); }

} // extern "C"

// libclc 22's functions, guarded against the arguments at which they miss SYCL's bounds.

namespace libclc {
double asin(double) __asm("_Z4asind");
double atan(double) __asm("_Z4atand");
double cosh(double) __asm("_Z4coshd");
double erf(double) __asm("_Z3erfd");
double expm1(double) __asm("_Z5expm1d");
double sin(double) __asm("_Z3sind");
double sinh(double) __asm("_Z4sinhd");
double tan(double) __asm("_Z3tand");
float erfc(float) __asm("_Z4erfcf");
float fmod(float, float) __asm("_Z4fmodff");
double fmod(double, double) __asm("_Z4fmoddd");
float remquo(float, float, int *) __asm("_Z6remquoffPi");
double remquo(double, double, int *) __asm("_Z6remquoddPi");
double pow(double, double) __asm("_Z3powdd");
} // namespace libclc

namespace {

/// libclc loses the sign of a zero.
double keepingZero(double X, double Result) { return X == 0 ? X : Result; }

/// libclc would index a table with a NaN, or with a number that overflows an int.
double hyperbolic(double X, double (&Function)(double)) {
  constexpr double Overflows = 1000;
  const double Result = Function(__builtin_fmin(__builtin_fmax(X, -Overflows), Overflows));
  return __builtin_isnan(X) ? X : Result;
}

/// Whether the remainder of a division can be a subnormal float, which libclc would flush to zero.
bool needsDouble(float X, float Y) {
  constexpr float Tiny = 0x1p-100f;
  return __builtin_fabsf(Y) < Tiny || (X != 0 && __builtin_fabsf(X) < Tiny);
}

} // namespace

extern "C" {

double asin(double X) { return keepingZero(X, libclc::asin(X)); }
double atan(double X) { return keepingZero(X, libclc::atan(X)); }
double erf(double X) { return keepingZero(X, libclc::erf(X)); }
double expm1(double X) { return keepingZero(X, libclc::expm1(X)); }
double sin(double X) { return keepingZero(X, libclc::sin(X)); }
double tan(double X) { return keepingZero(X, libclc::tan(X)); }

double cosh(double X) { return hyperbolic(X, libclc::cosh); }
double sinh(double X) { return hyperbolic(X, libclc::sinh); }

float fmodf(float X, float Y) {
  return needsDouble(X, Y) ? libclc::fmod(double{X}, double{Y}) : libclc::fmod(X, Y);
}

float remquof(float X, float Y, int *Quotient) {
  return needsDouble(X, Y) ? libclc::remquo(double{X}, double{Y}, Quotient)
                           : libclc::remquo(X, Y, Quotient);
}

float remainderf(float X, float Y) {
  int Unused;
  return remquof(X, Y, &Unused);
}

/// libclc overflows on the way to a result that is far out of range. It is right for a limit.
double pow(double X, double Y) {
  constexpr double Limit = 0x1p64;
  const bool IsHuge = __builtin_fabs(Y) > Limit;
  return libclc::pow(X, IsHuge ? __builtin_copysign(__builtin_inf(), Y) : Y);
}

/// libclc flushes a subnormal result to zero. There the asymptotic series serves.
float erfcf(float X) {
  if (!(X > 9 && X < 11))
    return libclc::erfc(X);
  constexpr float InverseRootPi = 0.564189584f;
  const float Square = X * X, SquareError = __builtin_fmaf(X, X, -Square), Step = 0.5f / Square;
  const float Series = 1 - Step * (1 - 3 * Step * (1 - 5 * Step)) - SquareError;
  const float Root = __builtin_expf(-Square / 2);
  return Root * Series * InverseRootPi / X * Root;
}

} // extern "C"

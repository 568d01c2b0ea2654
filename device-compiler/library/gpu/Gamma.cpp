// libclc's tgamma is exp(lgamma(x)), which is hundreds of ulp out unless lgamma(x) is small. So the
// recurrence brings the argument between 1 and 2 first.

namespace {

/// A product that keeps its rounding error, because it can have 200 factors.
template <typename T> struct Product {
  void multiply(T Factor) {
    const T Next = High * Factor;
    Low = Low * Factor + __builtin_elementwise_fma(High, Factor, -Next);
    High = Next;
  }
  T value() const { return High == 0 || __builtin_isinf(High) ? High : High + Low; }

  T High, Low = 0;
};

float nearOne(float X) { return __builtin_expf(__builtin_lgammaf(X)); }
double nearOne(double X) { return __builtin_exp(__builtin_lgamma(X)); }

template <typename T> T gamma(T X) {
  const T Floor = __builtin_elementwise_floor(X);
  if (X < 0 && X == Floor)
    return __builtin_nanf("");
  // Further out the result is infinite, or a zero whose sign has a period of 2.
  constexpr T Limit = sizeof(T) == 4 ? 44 : 190;
  if (X > Limit)
    return __builtin_inff();
  if (X < -Limit)
    return __builtin_elementwise_floor(X / 2) * 2 == Floor ? T(0) : -T(0);

  // The product may be out of range where the result is not.
  const T Scale = __builtin_elementwise_abs(X) > 20 ? 0x1p-100 : 1;
  const bool IsRising = X < 1;
  Product<T> Factors{Scale};
  if (IsRising)
    for (; X < 1; X += 1)
      Factors.multiply(X);
  else
    while (X >= 2)
      Factors.multiply(X -= 1);
  const T Base = nearOne(X);
  return IsRising ? Base / Factors.value() * Scale : Base * Factors.value() / Scale;
}

} // namespace

extern "C" float tgammaf(float X) { return gamma(X); }
extern "C" double tgamma(double X) { return gamma(X); }

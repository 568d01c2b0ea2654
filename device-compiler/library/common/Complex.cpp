// What std::complex needs: the compiler's multiply and divide, and the functions of <complex.h>.
//
// Multiply and divide recover infinities as Annex G of the C standard asks. The inverse functions
// follow Kahan, "Branch Cuts for Complex Elementary Functions".

namespace {

template <typename T> struct Complex {
  T Re, Im;
};

template <typename T> constexpr T Infinity = __builtin_inf();

// Clang has no type-generic builtins for these.
float hypotenuse(float X, float Y) { return __builtin_hypotf(X, Y); }
double hypotenuse(double X, double Y) { return __builtin_hypot(X, Y); }
float logOfOnePlus(float X) { return __builtin_log1pf(X); }
double logOfOnePlus(double X) { return __builtin_log1p(X); }
float inverseSinh(float X) { return __builtin_asinhf(X); }
double inverseSinh(double X) { return __builtin_asinh(X); }

template <typename T> T abs(T X) { return __builtin_elementwise_abs(X); }
template <typename T> T max(T X, T Y) { return __builtin_elementwise_maxnum(X, Y); }
template <typename T> T withSign(T X, T Sign) { return __builtin_elementwise_copysign(X, Sign); }
template <typename T> T angle(T Y, T X) { return __builtin_elementwise_atan2(Y, X); }
template <typename T> T cos(T X) { return __builtin_elementwise_cos(X); }
template <typename T> T sin(T X) { return __builtin_elementwise_sin(X); }

template <typename T> bool isInfinite(Complex<T> Z) {
  return __builtin_isinf(Z.Re) || __builtin_isinf(Z.Im);
}
template <typename T> bool isFinite(Complex<T> Z) {
  return __builtin_isfinite(Z.Re) && __builtin_isfinite(Z.Im);
}

/// Scales an infinite number down to parts of 0 and 1. A NaN part becomes 0.
template <typename T> Complex<T> direction(Complex<T> Z) {
  if (isInfinite(Z))
    return {withSign(T(__builtin_isinf(Z.Re) != 0), Z.Re),
            withSign(T(__builtin_isinf(Z.Im) != 0), Z.Im)};
  return {__builtin_isnan(Z.Re) ? 0 : Z.Re, __builtin_isnan(Z.Im) ? 0 : Z.Im};
}

template <typename T> Complex<T> scaled(Complex<T> Z, T By) { return {Z.Re * By, Z.Im * By}; }
template <typename T> Complex<T> conjugate(Complex<T> Z) { return {Z.Re, -Z.Im}; }
template <typename T> Complex<T> timesI(Complex<T> Z) { return {-Z.Im, Z.Re}; }
template <typename T> Complex<T> overI(Complex<T> Z) { return {Z.Im, -Z.Re}; }

template <typename T> Complex<T> product(Complex<T> Z, Complex<T> W) {
  return {Z.Re * W.Re - Z.Im * W.Im, Z.Re * W.Im + Z.Im * W.Re};
}

template <typename T> Complex<T> multiply(Complex<T> Z, Complex<T> W) {
  const Complex<T> Plain = product(Z, W);
  if (__builtin_isnan(Plain.Re) && __builtin_isnan(Plain.Im) && (isInfinite(Z) || isInfinite(W)))
    return scaled(product(direction(Z), direction(W)), Infinity<T>);
  return Plain;
}

/// Smith's method, which does not square the divisor.
template <typename T> Complex<T> quotient(Complex<T> Z, Complex<T> W) {
  if (abs(W.Re) < abs(W.Im)) {
    Z = overI(Z);
    W = overI(W);
  }
  const T Ratio = W.Im / W.Re, Divisor = W.Re + W.Im * Ratio;
  return {(Z.Re + Z.Im * Ratio) / Divisor, (Z.Im - Z.Re * Ratio) / Divisor};
}

template <typename T> Complex<T> divide(Complex<T> Z, Complex<T> W) {
  const Complex<T> Plain = quotient(Z, W);
  if (!__builtin_isnan(Plain.Re) || !__builtin_isnan(Plain.Im))
    return Plain;
  if (W.Re == 0 && W.Im == 0)
    return scaled(Z, withSign(Infinity<T>, W.Re));
  if (isInfinite(Z) && isFinite(W))
    return scaled(product(direction(Z), conjugate(W)), Infinity<T>);
  if (isFinite(Z) && isInfinite(W))
    return scaled(product(Z, conjugate(direction(W))), T(0));
  return Plain;
}

template <typename T> Complex<T> project(Complex<T> Z) {
  return isInfinite(Z) ? Complex<T>{Infinity<T>, withSign(T(0), Z.Im)} : Z;
}

template <typename T> Complex<T> exponential(Complex<T> Z) {
  const T Length = __builtin_elementwise_exp(Z.Re);
  if (Length == 0 && !__builtin_isfinite(Z.Im))
    return {0, 0};
  return {Length * cos(Z.Im), Z.Im == 0 ? Z.Im : Length * sin(Z.Im)};
}

template <typename T> Complex<T> logarithm(Complex<T> Z) {
  const T Length = hypotenuse(Z.Re, Z.Im), Angle = angle(Z.Im, Z.Re);
  if (!(Length > T(0.7) && Length < T(1.5)))
    return {__builtin_elementwise_log(Length), Angle};
  // Near the unit circle, the length has lost the digits that matter.
  const T Large = max(abs(Z.Re), abs(Z.Im));
  const T Small = __builtin_elementwise_minnum(abs(Z.Re), abs(Z.Im));
  return {logOfOnePlus((Large - 1) * (Large + 1) + Small * Small) / 2, Angle};
}

template <typename T> Complex<T> power(Complex<T> Z, Complex<T> W) {
  if (W.Re == 0 && W.Im == 0)
    return {1, 0};
  return exponential(multiply(W, logarithm(Z)));
}

template <typename T> Complex<T> squareRoot(Complex<T> Z) {
  if (__builtin_isinf(Z.Im))
    return {Infinity<T>, Z.Im};
  if (Z.Re == 0 && Z.Im == 0)
    return {0, Z.Im};
  // Scaling keeps the sum from overflowing, and subnormal parts from losing digits.
  const T Scale = max(abs(Z.Re), abs(Z.Im)) > 1 ? T(0.5) : T(0x1p30);
  const Complex<T> S = scaled(Z, Scale * Scale);
  const T Large = __builtin_elementwise_sqrt((abs(S.Re) + hypotenuse(S.Re, S.Im)) / 2) / Scale;
  const T Small = abs(Z.Im) / (2 * Large);
  return Z.Re < 0 ? Complex<T>{Small, withSign(Large, Z.Im)}
                  : Complex<T>{Large, withSign(Small, Z.Im)};
}

/// A product in which an exact zero stays zero beside an infinity.
template <typename T> T times(T Growing, T Bounded) {
  return Bounded == 0 ? Bounded * withSign(T(1), Growing) : Growing * Bounded;
}

template <typename T> Complex<T> hyperbolicSine(Complex<T> Z) {
  return {__builtin_elementwise_sinh(Z.Re) * cos(Z.Im),
          times(__builtin_elementwise_cosh(Z.Re), sin(Z.Im))};
}

template <typename T> Complex<T> hyperbolicCosine(Complex<T> Z) {
  return {__builtin_elementwise_cosh(Z.Re) * cos(Z.Im),
          times(__builtin_elementwise_sinh(Z.Re), sin(Z.Im))};
}

template <typename T> Complex<T> hyperbolicTangent(Complex<T> Z) {
  const T Cos = cos(Z.Im), Sin = sin(Z.Im);
  if (abs(Z.Re) > 22)
    return {withSign(T(1), Z.Re), 4 * Sin * Cos * __builtin_elementwise_exp(-2 * abs(Z.Re))};
  const T Sinh = __builtin_elementwise_sinh(Z.Re), Divisor = Sinh * Sinh + Cos * Cos;
  return {Sinh * __builtin_elementwise_cosh(Z.Re) / Divisor, Sin * Cos / Divisor};
}

template <typename T> Complex<T> arcSine(Complex<T> Z) {
  const auto Below = squareRoot<T>({1 - Z.Re, -Z.Im}), Above = squareRoot<T>({1 + Z.Re, Z.Im});
  return {angle(Z.Re, product(Below, Above).Re), inverseSinh(product(conjugate(Below), Above).Im)};
}

template <typename T> Complex<T> arcCosine(Complex<T> Z) {
  const auto Below = squareRoot<T>({1 - Z.Re, -Z.Im}), Above = squareRoot<T>({1 + Z.Re, Z.Im});
  return {2 * angle(Below.Re, Above.Re), inverseSinh(product(conjugate(Above), Below).Im)};
}

template <typename T> Complex<T> areaCosine(Complex<T> Z) {
  const Complex<T> Arc = arcCosine(Z);
  return {abs(Arc.Im), withSign(Arc.Re, Z.Im)};
}

template <typename T> Complex<T> areaTangent(Complex<T> Z) {
  const T X = abs(Z.Re), Y = Z.Im;
  if (max(X, abs(Y)) > T(0x1p60))
    return {divide<T>({1, 0}, Z).Re, withSign(T(1.57079632679489661923), Y)};
  return {withSign(logOfOnePlus(4 * X / ((1 - X) * (1 - X) + Y * Y)) / 4, Z.Re),
          angle(2 * Y, (1 - X) * (1 + X) - Y * Y) / 2};
}

template <typename T> Complex<T> sine(Complex<T> Z) { return overI(hyperbolicSine(timesI(Z))); }
template <typename T> Complex<T> cosine(Complex<T> Z) { return hyperbolicCosine(timesI(Z)); }
template <typename T> Complex<T> tangent(Complex<T> Z) {
  return overI(hyperbolicTangent(timesI(Z)));
}
template <typename T> Complex<T> areaSine(Complex<T> Z) { return overI(arcSine(timesI(Z))); }
template <typename T> Complex<T> arcTangent(Complex<T> Z) { return overI(areaTangent(timesI(Z))); }

using Single = _Complex float;
using Double = _Complex double;

Complex<float> in(Single Z) { return {__real__ Z, __imag__ Z}; }
Complex<double> in(Double Z) { return {__real__ Z, __imag__ Z}; }
Single out(Complex<float> Z) { return __builtin_complex(Z.Re, Z.Im); }
Double out(Complex<double> Z) { return __builtin_complex(Z.Re, Z.Im); }

} // namespace

extern "C" {

Single __mulsc3(float A, float B, float C, float D) { return out(multiply<float>({A, B}, {C, D})); }
Single __divsc3(float A, float B, float C, float D) { return out(divide<float>({A, B}, {C, D})); }
Double __muldc3(double A, double B, double C, double D) {
  return out(multiply<double>({A, B}, {C, D}));
}
Double __divdc3(double A, double B, double C, double D) {
  return out(divide<double>({A, B}, {C, D}));
}

float cabsf(Single Z) { return hypotenuse(__real__ Z, __imag__ Z); }
double cabs(Double Z) { return hypotenuse(__real__ Z, __imag__ Z); }
float cargf(Single Z) { return angle(__imag__ Z, __real__ Z); }
double carg(Double Z) { return angle(__imag__ Z, __real__ Z); }
Single cpowf(Single Z, Single W) { return out(power(in(Z), in(W))); }
Double cpow(Double Z, Double W) { return out(power(in(Z), in(W))); }
Single cprojf(Single Z) { return out(project(in(Z))); }
Double cproj(Double Z) { return out(project(in(Z))); }
Single cexpf(Single Z) { return out(exponential(in(Z))); }
Double cexp(Double Z) { return out(exponential(in(Z))); }
Single clogf(Single Z) { return out(logarithm(in(Z))); }
Double clog(Double Z) { return out(logarithm(in(Z))); }
Single csqrtf(Single Z) { return out(squareRoot(in(Z))); }
Double csqrt(Double Z) { return out(squareRoot(in(Z))); }
Single csinf(Single Z) { return out(sine(in(Z))); }
Double csin(Double Z) { return out(sine(in(Z))); }
Single ccosf(Single Z) { return out(cosine(in(Z))); }
Double ccos(Double Z) { return out(cosine(in(Z))); }
Single ctanf(Single Z) { return out(tangent(in(Z))); }
Double ctan(Double Z) { return out(tangent(in(Z))); }
Single csinhf(Single Z) { return out(hyperbolicSine(in(Z))); }
Double csinh(Double Z) { return out(hyperbolicSine(in(Z))); }
Single ccoshf(Single Z) { return out(hyperbolicCosine(in(Z))); }
Double ccosh(Double Z) { return out(hyperbolicCosine(in(Z))); }
Single ctanhf(Single Z) { return out(hyperbolicTangent(in(Z))); }
Double ctanh(Double Z) { return out(hyperbolicTangent(in(Z))); }
Single casinf(Single Z) { return out(arcSine(in(Z))); }
Double casin(Double Z) { return out(arcSine(in(Z))); }
Single cacosf(Single Z) { return out(arcCosine(in(Z))); }
Double cacos(Double Z) { return out(arcCosine(in(Z))); }
Single catanf(Single Z) { return out(arcTangent(in(Z))); }
Double catan(Double Z) { return out(arcTangent(in(Z))); }
Single casinhf(Single Z) { return out(areaSine(in(Z))); }
Double casinh(Double Z) { return out(areaSine(in(Z))); }
Single cacoshf(Single Z) { return out(areaCosine(in(Z))); }
Double cacosh(Double Z) { return out(areaCosine(in(Z))); }
Single catanhf(Single Z) { return out(areaTangent(in(Z))); }
Double catanh(Double Z) { return out(areaTangent(in(Z))); }

} // extern "C"

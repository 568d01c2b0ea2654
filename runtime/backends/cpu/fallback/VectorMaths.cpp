// libfalx-mvec.so: the functions of glibc's libmvec that CPU images call, a lane at a time. Before
// glibc 2.35 libmvec lacks most of them. device-compiler/cpu/Math.cpp has the same list.
#include <math.h>

namespace {

template <typename T, int Lanes> using Vector [[gnu::vector_size(Lanes * sizeof(T))]] = T;

} // namespace

// `Letter` is the vector ABI's for the registers that `Isa` has.
#define FALX_EXPORT(Isa) extern "C" [[gnu::visibility("default"), gnu::target(Isa)]]

#define FALX_UNARY(Name, T, Lanes, Letter, Isa)                                                    \
  FALX_EXPORT(Isa) Vector<T, Lanes> _ZGV##Letter##N##Lanes##v_##Name(Vector<T, Lanes> X) {         \
    for (int Lane = 0; Lane < (Lanes); ++Lane)                                                     \
      X[Lane] = Name(X[Lane]);                                                                     \
    return X;                                                                                      \
  }

#define FALX_BINARY(Name, T, Lanes, Letter, Isa)                                                   \
  FALX_EXPORT(Isa)                                                                                 \
  Vector<T, Lanes> _ZGV##Letter##N##Lanes##vv_##Name(Vector<T, Lanes> X, Vector<T, Lanes> Y) {     \
    for (int Lane = 0; Lane < (Lanes); ++Lane)                                                     \
      X[Lane] = Name(X[Lane], Y[Lane]);                                                            \
    return X;                                                                                      \
  }

#define FALX_EVERY_WIDTH(Define, Name)                                                             \
  Define(Name, double, 2, b, "sse2") Define(Name##f, float, 4, b, "sse2")                          \
      Define(Name, double, 4, d, "avx2") Define(Name##f, float, 8, d, "avx2")                      \
          Define(Name, double, 8, e, "avx512f") Define(Name##f, float, 16, e, "avx512f")

FALX_EVERY_WIDTH(FALX_UNARY, acos)
FALX_EVERY_WIDTH(FALX_UNARY, acosh)
FALX_EVERY_WIDTH(FALX_UNARY, asin)
FALX_EVERY_WIDTH(FALX_UNARY, asinh)
FALX_EVERY_WIDTH(FALX_UNARY, atan)
FALX_EVERY_WIDTH(FALX_UNARY, atanh)
FALX_EVERY_WIDTH(FALX_UNARY, cbrt)
FALX_EVERY_WIDTH(FALX_UNARY, cos)
FALX_EVERY_WIDTH(FALX_UNARY, cosh)
FALX_EVERY_WIDTH(FALX_UNARY, erf)
FALX_EVERY_WIDTH(FALX_UNARY, erfc)
FALX_EVERY_WIDTH(FALX_UNARY, exp)
FALX_EVERY_WIDTH(FALX_UNARY, exp10)
FALX_EVERY_WIDTH(FALX_UNARY, exp2)
FALX_EVERY_WIDTH(FALX_UNARY, expm1)
FALX_EVERY_WIDTH(FALX_UNARY, log)
FALX_EVERY_WIDTH(FALX_UNARY, log10)
FALX_EVERY_WIDTH(FALX_UNARY, log1p)
FALX_EVERY_WIDTH(FALX_UNARY, log2)
FALX_EVERY_WIDTH(FALX_UNARY, sin)
FALX_EVERY_WIDTH(FALX_UNARY, sinh)
FALX_EVERY_WIDTH(FALX_UNARY, tan)
FALX_EVERY_WIDTH(FALX_UNARY, tanh)
FALX_EVERY_WIDTH(FALX_BINARY, atan2)
FALX_EVERY_WIDTH(FALX_BINARY, hypot)
FALX_EVERY_WIDTH(FALX_BINARY, pow)

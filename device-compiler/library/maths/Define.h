// Macros that define a maths function under the symbol which kernel IR calls.
#pragma once

/// Defines `Symbol` as returning the expression, in which T is `Type`. Its name in C++ is another,
/// so that Clang does not take it for a builtin of its own.
#define FALX_DEFINE_FOR(Type, Symbol, Name, Parameters, ...)                                       \
  namespace of_##Type {                                                                            \
    using T = Type;                                                                                \
    auto define_##Name Parameters __asm(Symbol);                                                   \
    [[gnu::flatten, gnu::always_inline]] auto define_##Name Parameters { return __VA_ARGS__; }     \
  }

/// Defines both `Name` for a double and, in C's way, `Name`f for a float.
#define FALX_DEFINE(Name, ...)                                                                     \
  FALX_DEFINE_FOR(float, #Name "f", Name, __VA_ARGS__)                                             \
  FALX_DEFINE_FOR(double, #Name, Name, __VA_ARGS__)

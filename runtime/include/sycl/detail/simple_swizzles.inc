// The members xy() to wwww() and rg() to aaaa() of vec_interface.
//
// FALX_EXTEND_n takes a name of n letters in both alphabets, and defines it and every name that
// continues it. A macro cannot call itself, so each length has its own.

#define FALX_SWIZZLE(xyzw, rgba, ...)                                                              \
  FALX_MEMBER(xyzw, swizzle<__VA_ARGS__>())                                                        \
  FALX_MEMBER(rgba, swizzle<__VA_ARGS__>())

#define FALX_EXTEND_3(xyzw, rgba, ...)                                                             \
  FALX_SWIZZLE(xyzw, rgba, __VA_ARGS__)                                                            \
  FALX_SWIZZLE(xyzw##x, rgba##r, __VA_ARGS__, 0)                                                   \
  FALX_SWIZZLE(xyzw##y, rgba##g, __VA_ARGS__, 1)                                                   \
  FALX_SWIZZLE(xyzw##z, rgba##b, __VA_ARGS__, 2)                                                   \
  FALX_SWIZZLE(xyzw##w, rgba##a, __VA_ARGS__, 3)

#define FALX_EXTEND_2(xyzw, rgba, ...)                                                             \
  FALX_SWIZZLE(xyzw, rgba, __VA_ARGS__)                                                            \
  FALX_EXTEND_3(xyzw##x, rgba##r, __VA_ARGS__, 0)                                                  \
  FALX_EXTEND_3(xyzw##y, rgba##g, __VA_ARGS__, 1)                                                  \
  FALX_EXTEND_3(xyzw##z, rgba##b, __VA_ARGS__, 2)                                                  \
  FALX_EXTEND_3(xyzw##w, rgba##a, __VA_ARGS__, 3)

#define FALX_EXTEND_1(xyzw, rgba, index)                                                           \
  FALX_EXTEND_2(xyzw##x, rgba##r, index, 0)                                                        \
  FALX_EXTEND_2(xyzw##y, rgba##g, index, 1)                                                        \
  FALX_EXTEND_2(xyzw##z, rgba##b, index, 2)                                                        \
  FALX_EXTEND_2(xyzw##w, rgba##a, index, 3)

FALX_EXTEND_1(x, r, 0)
FALX_EXTEND_1(y, g, 1)
FALX_EXTEND_1(z, b, 2)
FALX_EXTEND_1(w, a, 3)

#undef FALX_EXTEND_1
#undef FALX_EXTEND_2
#undef FALX_EXTEND_3
#undef FALX_SWIZZLE

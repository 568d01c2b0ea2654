// What the C library's assert macro calls.

extern "C" [[noreturn]] void __assert_fail(const char *, const char *, unsigned, const char *) {
  __builtin_trap();
}

// The device pass reads the host's code too, and must put up with all that the host can do.
// RUN: %falx -O1 -std=c++20 -march=native -fopenmp -fstack-protector-all -D_FORTIFY_SOURCE=2 \
// RUN:   -D_GLIBCXX_ASSERTIONS -fcf-protection %s -o %t && %t
#include "check.hpp"

#include <cpuid.h>
#include <immintrin.h>
#include <omp.h>

#include <atomic>
#include <cstdarg>
#include <cstring>
#include <experimental/simd>
#include <future>

static_assert(std::atomic<long>::is_always_lock_free);
static_assert(sizeof(long double) == 16 && sizeof(std::max_align_t) == 32);

// Clang has a builtin of this name, but only for Windows.
inline unsigned long _umul128(unsigned long a, unsigned long b, unsigned long *) { return a * b; }

/// As linear algebra libraries do, this takes intrinsics if the host has them.
inline float least(float a, float b) {
#ifdef __SSE2__
  return _mm_cvtss_f32(_mm_min_ss(_mm_set_ss(a), _mm_set_ss(b)));
#else
  return a < b ? a : b;
#endif
}

thread_local int per_thread = 1;
thread_local std::string with_destructor = "text";

extern "C" int original() { return 2; }
extern "C" [[gnu::alias("original")]] int renamed();

extern "C" decltype(&original) choose() { return original; }
[[gnu::ifunc("choose")]] int chosen();

[[gnu::target_clones("avx2", "default")]] int cloned() { return 3; }
[[gnu::target("sse4.2")]] unsigned checksum(unsigned value) { return _mm_crc32_u32(0, value); }

asm(".globl assembled; assembled: ret");

struct timer {
  virtual ~timer();
  virtual unsigned long now() const;
};
timer::~timer() = default;
unsigned long timer::now() const {
  unsigned low, high;
  asm volatile("rdtsc" : "=a"(low), "=d"(high));
  return __rdtsc() + low + high;
}

struct shape {
  virtual int sides() const { return 0; }
};
struct square final : shape {
  int sides() const override { return 4; }
};

int first_of(int count, ...) {
  va_list rest;
  va_start(rest, count);
  const int first = va_arg(rest, int);
  va_end(rest);
  return first;
}

long double wide(__float128 quad, __int128 large) { return quad + large; }

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(2, queue);
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; ++i) {
    queue.single_task([=] {
      const std::array<int, 2> values{square().sides(), int(least(5, 6 + i))};
      std::memcpy(out + i, &values[i], sizeof(int) * (i < 2));
    });
  }
  queue.wait();
  EXPECT(out[0] == 4 && out[1] == 5);
  sycl::free(out, queue);

  EXPECT(std::async([] { return per_thread + with_destructor.size(); }).get() == 5);
  EXPECT(renamed() == 2 && chosen() == 2 && cloned() == 3 && first_of(1, 6) == 6);
  EXPECT(!__builtin_cpu_supports("sse4.2") || checksum(0) == 0);
  EXPECT(timer().now() != 0 && wide(1, 2) == 3 && omp_get_max_threads() > 0);
}

// A kernel is judged by the code that can run: libraries may recurse, throw and call through tables
// as long as the compiler can see where that ends.
// RUN: %falx -O2 --offload-arch=gfx942,sm_90,native %s -o %t && %t
#include "check.hpp"

#include <random>
#include <variant>

/// Runs `function(i)` in a kernel and on the host.
template <typename Function> bool same(sycl::queue &queue, Function function) {
  constexpr int count = 12;
  double *out = sycl::malloc_shared<double>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = function(int(i)); }).wait();
  bool agree = true;
  for (int i = 0; i < count; ++i)
    agree &= std::abs(out[i] - function(i)) <= 1e-5 * std::abs(function(i));
  sycl::free(out, queue);
  return agree;
}

int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }
int apply(int (*function)(int), int x) { return function(x); }

int divisor(int a, int b) { return b ? divisor(b, a % b) : a; }
int halves(int x, int depth) {
  return depth ? halves(x + 1, depth - 1) ^ halves(2 * x, depth - 1) : x;
}

struct counter {
  int value;
  int up() const { return value + 1; }
  int down() const { return value - 1; }
};

int main() {
  sycl::queue queue;
  EXPECT(same(queue, [](int i) {
    int (*const table[])(int) = {twice, square, [](int x) { return -x; }};
    return apply(table[i % 3], i) + (table[i % 2] == twice) +
           (counter{i}.*(i % 2 ? &counter::up : &counter::down))();
  }));
  EXPECT(same(queue, [](int i) {
    using number = std::variant<int, float, char>;
    const number a = i % 2 ? number(i) : number(0.5f), b = i % 3 ? number('a') : number(i);
    return std::visit([](auto x, auto y) { return double(x * y + sizeof x); }, a, b);
  }));
  EXPECT(same(queue, [](int i) { return divisor(i + 12, 18) + halves(i, 3); }));
  EXPECT(same(queue, [](int i) {
    std::minstd_rand engine(i + 1);
    engine.discard(3);
    // The widest of these ranges takes three draws.
    const auto whole = std::uniform_int_distribution<long>(0, 127L << 5 * i)(engine);
    return whole % 1000 + std::uniform_real_distribution<double>(0, 1)(engine) +
           std::normal_distribution<float>(5, 1)(engine);
  }));
}

// The standard library and the language's own features give in a kernel what they give on the host.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
// RUN: %falx -O0 %s -o %t.slow && %t.slow
#include "check.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>

constexpr int items = 37;

template <typename Function>
void expect_as_on_host(sycl::queue &queue, Function function, double tolerance = 0) {
  auto *out = sycl::malloc_shared<decltype(function(0))>(items, queue);
  queue.parallel_for(items, [=](sycl::id<1> i) { out[i] = function(int(i)); }).wait();
  for (int i = 0; i < items; ++i)
    EXPECT(std::abs(out[i] - function(i)) <= tolerance * std::abs(function(i)));
  sycl::free(out, queue);
}

template <typename T> void mathematics(sycl::queue &queue) {
  constexpr double tolerance = 64 * std::numeric_limits<T>::epsilon();
  const auto real = [](int i) {
    const T x = T(i + 1) / 40;
    int exponent = 0;
    const T mantissa = std::frexp(x, &exponent);
    return std::sin(x) + std::exp(x) - std::log(x) + std::pow(x, T(1.5)) + std::erf(x) +
           std::sqrt(x) + std::atan2(x, T(2)) + std::tgamma(x + 1) + std::fmod(x, T(0.25)) +
           std::ldexp(mantissa, exponent) + std::lround(3 * x) + std::isfinite(x);
  };
  expect_as_on_host(queue, real, tolerance);
  const auto complex = [](int i) {
    const std::complex<T> z(T(i + 1) / 40, T(0.25)), w = std::polar(T(2), T(0.125));
    return z * w + z / w + std::exp(z) + std::sqrt(z) + std::log(z + w) + std::pow(z, w) +
           std::sin(z) + std::abs(z) + std::arg(z) + std::norm(w) * std::conj(z);
  };
  expect_as_on_host(queue, complex, tolerance);
}

void containers_and_algorithms(sycl::queue &queue) {
  const std::array<int, 7> captured{5, 3, 8, 1, 9, 2, 7};
  expect_as_on_host(queue, [=](int i) {
    std::array<int, 7> own{};
    std::transform(captured.begin(), captured.end(), own.begin(),
                   [=](int v) { return v * i % 11; });
    std::rotate(own.begin(), own.begin() + i % 7, own.end());
    std::reverse(own.begin() + 1, own.end());
    const int place = std::max_element(own.begin(), own.end()) - own.begin();
    const int odd = std::count_if(own.begin(), own.end(), [](int v) { return v % 2; });
    std::make_heap(own.begin(), own.end());
    std::sort_heap(own.begin(), own.end());
    const int rank = std::lower_bound(own.begin(), own.end(), i % 11) - own.begin();
    return std::accumulate(own.begin(), own.end(), place + 7 * odd + 49 * rank,
                           [](int sum, int v) { return 3 * sum + std::clamp(v, 2, 9); });
  });
  expect_as_on_host(queue, [](int i) {
    std::array<short, 9> from{}, to{};
    std::iota(from.begin(), from.end(), short(i));
    std::copy_n(from.begin(), i % 9, to.begin());
    const std::optional<int> maybe = i % 3 ? std::optional(i) : std::nullopt;
    const auto [low, high] = std::minmax({i, 20, 2 * i - 9});
    return to[i % 5] + maybe.value_or(-4) + std::gcd(low, high) + (from == to) +
           (std::tuple(i % 2, i) < std::tuple(1, 9));
  });
}

constexpr int primes[] = {2, 3, 5, 7, 11, 13};
constexpr const char *names[] = {"zero", "one", "two"};
struct tables {
  static constexpr std::array<std::array<double, 2>, 2> nested{{{0.5, 1.5}, {2.5, 3.5}}};
};

void constant_tables(sycl::queue &queue) {
  expect_as_on_host(queue, [](int i) {
    static const unsigned char inside[] = {9, 8, 7, 6};
    return primes[i % 6] + 16 * inside[i % 4] + tables::nested[i % 2][i / 2 % 2] +
           names[i % 3][i / 3 % 3] + std::string_view(names[i % 3]).find('o');
  });
}

template <std::size_t Alignment> void over_aligned_captures(sycl::queue &queue) {
  struct alignas(Alignment) block {
    int values[5];
  };
  const char before = 3;
  const block captured{{1, 2, 4, 8, 16}};
  expect_as_on_host(queue, [before = before, captured](int i) {
    // Without volatile the compiler would assume the answer.
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&captured);
    return int(address % Alignment) * 100 + before + captured.values[i % 5];
  });
}

int main() {
  sycl::queue queue;
  mathematics<float>(queue);
  mathematics<double>(queue);
  containers_and_algorithms(queue);
  constant_tables(queue);
  over_aligned_captures<32>(queue);
  over_aligned_captures<256>(queue);
}

// Reductions of every form, over ranges that leave groups and sub-groups partly filled.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <algorithm>
#include <complex>

using sycl::property::reduction::initialize_to_identity;

constexpr int wobble(std::size_t i) { return int(i * 37 % 101) - 40; }

/// The library knows no identity for this.
struct interval {
  short low, high;
};
constexpr auto hull = [](interval a, interval b) {
  return interval{std::min(a.low, b.low), std::max(a.high, b.high)};
};

struct totals {
  int sum = 5;
  double half_sum = 99;
  float largest = -1000;
  unsigned char bits = 0;
  interval span{0, 0};
  unsigned bins[5] = {1, 1, 1, 1, 1};
};

void expect_totals(const totals &got, std::size_t count) {
  totals wanted;
  wanted.half_sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const short value = wobble(i);
    wanted.sum += value;
    wanted.half_sum += value * 0.5;
    wanted.largest = std::max<float>(wanted.largest, value);
    wanted.bits ^= value;
    wanted.span = hull(wanted.span, {value, value});
    ++wanted.bins[i % 5];
  }
  EXPECT(got.sum == wanted.sum && got.half_sum == wanted.half_sum);
  EXPECT(got.largest == wanted.largest && got.bits == wanted.bits);
  EXPECT(got.span.low == wanted.span.low && got.span.high == wanted.span.high);
  EXPECT(std::equal(got.bins, got.bins + 5, wanted.bins));
}

template <int Dimensions> std::size_t index_of(sycl::item<Dimensions> it) {
  return it.get_linear_id();
}
template <int Dimensions> std::size_t index_of(sycl::nd_item<Dimensions> it) {
  return it.get_global_linear_id();
}

template <typename Shape> void several_at_once(sycl::queue &queue, Shape shape, std::size_t count) {
  totals *out = new (sycl::malloc_shared<totals>(1, queue)) totals;
  queue.parallel_for(
      shape, sycl::reduction(&out->sum, sycl::plus<>()),
      sycl::reduction(&out->half_sum, sycl::plus<>(), initialize_to_identity()),
      sycl::reduction(&out->largest, sycl::maximum<>()),
      sycl::reduction(&out->bits, sycl::bit_xor<unsigned char>()),
      sycl::reduction(&out->span, hull),
      sycl::reduction(sycl::span<unsigned, 5>(out->bins), sycl::plus<>()),
      [=](auto it, auto &sum, auto &half_sum, auto &largest, auto &bits, auto &span, auto &bins) {
        const short value = wobble(index_of(it));
        sum += value;
        half_sum += value * 0.5;
        largest.combine(value);
        bits ^= static_cast<unsigned char>(value);
        span.combine({value, value});
        ++bins[index_of(it) % 5];
      });
  queue.wait();
  expect_totals(*out, count);
  sycl::free(out, queue);
}

/// Launches that are in flight together must not share their partial results.
void into_buffers(sycl::queue &queue) {
  constexpr long count = 700, rounds = 3;
  long sums[2] = {7, 0};
  {
    sycl::buffer<long> both[] = {{&sums[0], 1}, {&sums[1], 1}};
    queue.fill<long>(sycl::accessor(both[0]), 0);
    for (long round = 0; round < 2 * rounds; ++round)
      queue.submit([&](sycl::handler &handler) {
        const auto add = [](long a, long b) { return a + b; };
        handler.parallel_for(sycl::range(count), sycl::reduction(both[round % 2], handler, 0l, add),
                             [=](sycl::id<1>, auto &sum) { sum.combine(1 + round % 2); });
      });
  }
  EXPECT(sums[0] == rounds * count && sums[1] == 2 * rounds * count);
}

/// The program gives this an identity.
struct tally {
  int count;
  tally operator+(tally other) const { return {count + other.count}; }
};
template <> struct sycl::has_known_identity<sycl::plus<>, tally> : std::true_type {};
template <> struct sycl::known_identity<sycl::plus<>, tally> {
  static constexpr tally value{0};
};

void identities_of_classes(sycl::queue &queue) {
  struct results {
    std::complex<float> sum{9, 9};
    sycl::int2 least{-9, -9};
    tally before{9};
  } *out = new (sycl::malloc_shared<results>(1, queue)) results;
  queue.parallel_for(
      sycl::nd_range<1>(4, 4), sycl::reduction(&out->sum, sycl::plus<>(), initialize_to_identity()),
      sycl::reduction(&out->least, sycl::minimum<>(), initialize_to_identity()),
      sycl::reduction(&out->before, sycl::plus<>(), initialize_to_identity()),
      [=](sycl::nd_item<1> it, auto &sum, auto &least, auto &before) {
        const int self = it.get_local_id(0);
        sum += std::complex<float>(1, self);
        least.combine({self + 1, -self});
        before += sycl::exclusive_scan_over_group(it.get_group(), tally{1}, sycl::plus<>());
      });
  queue.wait();
  EXPECT(out->sum == std::complex<float>(4, 6) && out->before.count == 6);
  EXPECT(out->least.x() == 1 && out->least.y() == -3);
  sycl::free(out, queue);
}

int main() {
  sycl::queue queue;
  for (const sycl::range<2> all : {sycl::range(0, 3), {1, 1}, {1, 67}, {37, 41}})
    several_at_once(queue, all, all.size());
  for (const std::size_t size : {1, 7, 100, 256})
    several_at_once(queue, sycl::nd_range<1>(3 * size, size), 3 * size);
  into_buffers(queue);
  identities_of_classes(queue);
}

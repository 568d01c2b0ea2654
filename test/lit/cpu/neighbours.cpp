// Accesses to neighbouring elements, which a gang bundles, give what they give one item at a time.
// RUN: %falx -O2 --offload-arch=x86-64-v3,x86-64-v4 %s -o %t && env FALX_DEVICE=cpu %t
// RUN: %falx -O2 --offload-arch=x86-64-v2 %s -o %t.sse && env FALX_DEVICE=cpu %t.sse
#include "check.hpp"

#include <vector>

// Some gangs are full, and the last is not.
constexpr int items = 75, cells = 8 * 1024;

/// `function` gets an item's number, an array to read and one to change.
template <typename T, typename Function>
void expect_as_on_host(sycl::queue &queue, Function function) {
  std::vector<T> in(cells), out(cells);
  for (int i = 0; i < cells; ++i) {
    in[i] = T(i * 37 % 23);
    out[i] = T(i % 7);
  }
  std::vector<T> wanted = out;
  for (int i = 0; i < items; ++i)
    function(i, in.data(), wanted.data());
  queue.parallel_for(
      items, [=, from = in.data(), to = out.data()](sycl::id<1> i) { function(int(i), from, to); });
  queue.wait();
  EXPECT(out == wanted);
}

template <typename T> void structures(sycl::queue &queue) {
  // Five members are a whole piece and a part of one. They are read out of order.
  expect_as_on_host<T>(queue, [](int i, const T *in, T *out) {
    const T *from = in + long(i * 29 % 64) * 5;
    T *to = out + long(i * 7 % items) * 6;
    const T third = from[2], first = from[0], fifth = from[4], second = from[1], fourth = from[3];
    to[1] = first * second + third;
    to[0] = fourth * fifth - first;
    to[2] = third * third - fifth;
    to[4] = second * fourth;
  });
  // Whole structures side by side, of which an odd item changes only some members.
  expect_as_on_host<T>(queue, [](int i, const T *in, T *out) {
    T *own = out + long(i) * 3;
    const T *from = in + long(i) * 9;
    for (int member = 0; member < 3; ++member)
      own[member] += from[member] * from[member + 1] + in[member];
    if (int(in[i]) % 2) {
      own[2] = from[6] * own[0];
      own[1] = from[7] * own[0];
    }
  });
  // A store of an unknown place lies between two loads, and a load between two stores.
  expect_as_on_host<T>(queue, [](int i, const T *in, T *out) {
    T *own = out + long(i) * 8;
    const int place = int(in[i]) % 4;
    const T first = own[0];
    own[place] = first * in[i] + in[i + 1];
    own[5] = own[1] * own[2] + own[3];
    const T seen = own[place + 4];
    own[6] = seen * first + in[i + 2];
    own[7] = seen * seen;
  });
}

/// Rows whose lengths leave each remainder when the loop is unrolled.
template <typename T> void rows(sycl::queue &queue) {
  for (const long length : {0, 1, 7, 8, 21, 64})
    expect_as_on_host<T>(queue, [=](int i, const T *in, T *out) {
      for (long k = 0; k < length; ++k)
        out[i] += in[i * length + k] * in[k];
    });
}

/// A sum that is kept in a register must see what its own loop reads and writes by other pointers.
void overlapping_sums(sycl::queue &queue) {
  for (const long step : {-3, -1, 0, 1, 2})
    for (const long turns : {1, 4, 9})
      expect_as_on_host<float>(queue, [=](int i, const float *in, float *out) {
        float *own = out + long(i) * 100 + 50;
        // The sum is at either end of the row, within it, or just outside. Some gangs have all kinds.
        float *sum = own + (i < 32 ? 15 : i % 13 - 2) * step, *other = own + (i < 48 ? 45 : i % 5);
        for (long k = 0; k < turns; ++k) {
          *sum += own[k * step] + in[k];
          *other += 1;
        }
      });
}

/// So many stores come between a store and a load of its place that the search lets some go.
template <int... Member>
void long_structure(sycl::queue &queue, std::integer_sequence<int, Member...>) {
  struct record {
    float head;
    int rest[sizeof...(Member)];
  };
  std::vector<record> records(items, {-1, {1}});
  std::vector<float> seen(items);
  queue.parallel_for(
      items, [to = records.data(), from = records.data(), out = seen.data()](std::size_t i) {
        to[i].head = sycl::exp(sycl::cos(float(i))) + sycl::pow(sycl::sin(float(i)), 2.f);
        const int first = from[i].rest[0];
        ((to[i].rest[Member] = first * (Member + 3)), ...);
        out[i] = from[i].head;
      });
  queue.wait();
  for (int i = 0; i < items; ++i)
    EXPECT(seen[i] == records[i].head);
}

int main() {
  sycl::queue queue;
  structures<float>(queue);
  structures<long>(queue);
  rows<float>(queue);
  rows<double>(queue);
  overlapping_sums(queue);
  long_structure(queue, std::make_integer_sequence<int, 32>());
}

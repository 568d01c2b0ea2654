// No access moves across a barrier, whatever its type or its pointer's qualifiers say.
// RUN: %falx -O2 %s -o %t && env FALX_DEVICE=cpu %t
#include "check.hpp"

#include <new>

/// Runs `body(item, local memory)` on one work-group. Every work-item must get `wanted`.
template <int Size, typename Body> void expect_all(sycl::queue &queue, unsigned wanted, Body body) {
  unsigned *out = sycl::malloc_shared<unsigned>(Size, queue);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<unsigned> tile(256, handler);
    const auto kernel = [=](sycl::nd_item<1> it) [[sycl::reqd_work_group_size(Size)]] {
      out[it.get_local_id(0)] = body(it, &tile[0]);
    };
    handler.parallel_for(sycl::nd_range<1>(Size, Size), kernel);
  });
  queue.wait();
  for (int i = 0; i < Size; ++i)
    EXPECT(out[i] == wanted);
  sycl::free(out, queue);
}

// Each value is read as the type that it was written as.
template <typename Group> unsigned floats_then_integers(Group team, void *tile, unsigned zero) {
  const unsigned own = team.get_local_linear_id();
  new (static_cast<float *>(tile) + own) float(1);
  sycl::group_barrier(team);
  const float first = *std::launder(static_cast<float *>(tile) + zero);
  sycl::group_barrier(team);
  new (static_cast<unsigned *>(tile) + own + zero) unsigned(7);
  sycl::group_barrier(team);
  const unsigned second = static_cast<unsigned *>(tile)[zero + 1];
  sycl::group_barrier(team);
  new (static_cast<float *>(tile) + own) float(1);
  sycl::group_barrier(team);
  return first + second + *std::launder(static_cast<float *>(tile) + zero + 2);
}

// This is against the letter of C++, but common in GPU code.
unsigned floats_read_as_integers(sycl::nd_item<1> it, void *tile, unsigned zero) {
  unsigned exponents = 0;
  for (unsigned round = 0; round < 4 + zero; ++round) {
    static_cast<float *>(tile)[it.get_local_id(0)] = round + 1;
    sycl::group_barrier(it.get_group());
    exponents += static_cast<unsigned *>(tile)[zero] >> 23;
    sycl::group_barrier(it.get_group());
  }
  return exponents;
}

// The two pointers differ within each work-item, but one item's `own` is another's `next`.
unsigned pass_round(sycl::nd_item<1> it, unsigned *__restrict own, const unsigned *__restrict next,
                    unsigned rounds) {
  unsigned sum = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    *own = round + 1;
    sycl::group_barrier(it.get_group());
    sum += *next;
    sycl::group_barrier(it.get_group());
  }
  return sum;
}

int main(int arguments, char **) {
  using item = sycl::nd_item<1>;
  sycl::queue queue;
  const unsigned zero = arguments - 1;
  expect_all<16>(queue, 9, [=](item it, unsigned *tile) {
    return floats_then_integers(it.get_group(), tile, zero);
  });
  expect_all<64>(queue, 9, [=](item it, unsigned *tile) {
    const sycl::sub_group team = it.get_sub_group();
    return floats_then_integers(team, tile + team.get_group_linear_id() * 64, zero);
  });
  const auto punned = [=](item it, unsigned *tile) {
    return floats_read_as_integers(it, tile, zero);
  };
  expect_all<64>(queue, 127 + 128 + 128 + 129, punned);
  expect_all<1>(queue, 127 + 128 + 128 + 129, punned);
  expect_all<32>(queue, 1 + 2 + 3 + 4, [=](item it, unsigned *tile) {
    const unsigned own = it.get_local_id(0);
    return pass_round(it, tile + own, tile + (own + 1) % 32, 4 + zero);
  });
}

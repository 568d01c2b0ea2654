// Fill, apply and copy; tf32; the queries; and the refusal of a partial sub-group.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100,sm_80 %s -o %t && %t
// RUN: %falx -O0 -g -DLANES=32 %s -o %t && %t
#include "Inputs/matrices.hpp"

#include <cmath>
#include <cstring>

static_assert(SYCL_EXT_ONEAPI_MATRIX == 1);

namespace {

template <typename T, int Rows, int Columns>
using accumulator = joint_matrix<sub_group, T, use::accumulator, Rows, Columns>;

constexpr layout row_major = layout::row_major;
const auto small = [](int row, int column) { return pattern<float>(1, row, column); };
const auto zero = [](int, int) { return 0; };

/// Runs `work(team, m)` between a load of m from `small` and a store, which must give `wanted`.
template <int Rows, int Columns, typename Work, typename Formula>
bool turns_into(sycl::queue &queue, Work work, Formula wanted) {
  const device_matrix<float> data(queue, {Rows, Columns, row_major, placement::aligned}, small);
  queue.parallel_for(one_group, [=, start = sycl::global_ptr<float>(data.data + data.shape.start),
                                 stride = data.shape.stride](sycl::nd_item<1> item) SUB_GROUP_SIZE {
    const sub_group team = item.get_sub_group();
    if (!is_last(team))
      return;
    accumulator<float, Rows, Columns> m;
    joint_matrix_prefetch<Rows, Columns>(team, start.get(), stride, row_major);
    joint_matrix_load(team, m, start, stride, row_major);
    work(team, m);
    joint_matrix_store(team, m, start, stride, row_major);
  });
  return data.holds(wanted);
}

/// No element is visited twice, although some hardware keeps two copies, and no padding is visited.
void apply_visits_each_once(sycl::queue &queue) {
  const device_matrix<int> counts(queue, {1, 3, row_major, placement::aligned}, zero);
  const auto work = [counts = counts.data + counts.shape.start](sub_group team, auto &m) {
    const auto count = [=](int which, int amount) {
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
          counts[which]) += amount;
    };
    joint_matrix<sub_group, half, use::a, 16, 16, row_major> a;
    joint_matrix<sub_group, int8_t, use::b, 3, 18, layout::col_major> b;
    joint_matrix_fill(team, a, 2);
    joint_matrix_fill(team, b, 3);
    joint_matrix_apply(team, a, [&](half &x) { count(0, int(x)); });
    joint_matrix_apply(team, b, [&](int8_t &x) { count(1, x); });
    joint_matrix_apply(team, m, [&](float &x) { count(2, 1), x = 2 * x + 1; });
  };
  EXPECT(turns_into<5, 7>(queue, work, [](int i, int j) { return 2 * small(i, j) + 1; }));
  EXPECT(counts.holds([](int, int j) { return std::array{2 * 256, 3 * 54, 35}[j]; }));
}

/// On some devices a double is not where a float would be.
void apply_pairs_elements(sycl::queue &queue) {
  const auto work = [](sub_group team, auto &m) {
    accumulator<double, 16, 8> wide;
    joint_matrix_copy(team, m, wide);
    joint_matrix_apply(team, m, wide, [](float &x, double &y) { y = x * y + x; });
    accumulator<float, 16, 8> narrow;
    joint_matrix_copy(team, wide, narrow);
    joint_matrix_apply(team, m, narrow, [](float &x, float &y) { x += y; });
  };
  EXPECT(
      turns_into<16, 8>(queue, work, [](int i, int j) { return small(i, j) * (small(i, j) + 2); }));
}

/// A product with itself shows that a copy puts each element where a load would.
template <typename T, typename Sum, int Side, layout Order> void copy_changes_use(sycl::queue &q) {
  const auto work = [](sub_group team, auto &m) {
    joint_matrix<sub_group, T, use::a, Side, Side, Order> a;
    joint_matrix<sub_group, T, use::b, Side, Side, Order> b;
    accumulator<Sum, Side, Side> c;
    joint_matrix_copy(team, m, a);
    joint_matrix_copy(team, a, b);
    joint_matrix_copy(team, b, c);
    joint_matrix_mad(team, c, a, b, c);
    joint_matrix_copy(team, c, m);
  };
  EXPECT(turns_into<Side, Side>(q, work, [](int i, int j) {
    int sum = small(i, j);
    for (int k = 0; k < Side; ++k)
      sum += small(i, k) * small(k, j);
    return sum;
  }));
}

void copy_rounds_as_scalars_do(sycl::queue &queue) {
  const auto work = [](sub_group team, auto &m) {
    accumulator<bfloat16, 4, 8> rounded;
    joint_matrix_apply(team, m, [](float &x) { x += 262; });
    joint_matrix_copy(team, m, rounded);
    joint_matrix_copy(team, rounded, m);
  };
  EXPECT(turns_into<4, 8>(queue, work,
                          [](int i, int j) { return float(bfloat16(small(i, j) + 262)); }));
}

void tf32_has_ten_bits(sycl::queue &queue) {
  const auto work = [](sub_group team, auto &m) {
    joint_matrix<sub_group, tf32, use::a, 4, 1, row_major> a;
    joint_matrix<sub_group, tf32, use::b, 1, 4, row_major> b;
    joint_matrix_fill(team, a, 2047.75f);
    joint_matrix_fill(team, b, 1);
    joint_matrix_mad(team, m, a, b, m);
  };
  EXPECT(turns_into<4, 4>(queue, work, [](int i, int j) { return small(i, j) + 2047; }));
  EXPECT(round_to_tf32(2047.75f) == 2048);
  EXPECT(round_to_tf32(1024.5f) == 1024 && round_to_tf32(-1025.5f) == -1026);
  EXPECT(std::isnan(round_to_tf32(sycl::bit_cast<float>(0x7f800001))));
}

void partial_sub_group_is_refused(sycl::queue &queue) {
  try {
    queue.parallel_for(sycl::nd_range<1>(12, 12), [](sycl::nd_item<1> item) {
      accumulator<float, 4, 4> m;
      joint_matrix_load(item.get_sub_group(), m, sycl::global_ptr<float>(), 4, row_major);
    });
    EXPECT(!"the launch was refused");
  } catch (const sycl::exception &error) {
    EXPECT(error.code() == sycl::errc::nd_range);
    EXPECT(std::strstr(error.what(), "{12} leaves a partial sub-group"));
  }
}

using arch = sycl::ext::oneapi::experimental::architecture;
static_assert(matrix_params<arch::amd_gpu_gfx90a, int8_t, int8_t, int>::K == 16);
static_assert(matrix_params<arch::amd_gpu_gfx942, int8_t, int8_t, int>::K == 32);
static_assert(matrix_params<arch::amd_gpu_gfx950, half, half, float>::K == 32);
static_assert(matrix_params<arch::nvidia_gpu_sm_90, tf32, tf32, float>::K == 8);
static_assert(matrix_params<arch::amd_gpu_gfx1030, half, half, float>::K == 16);
static_assert(std::is_same_v<matrix_params<arch::x86_64, half, half, half, float, 3, 5,
                                           7>::joint_matrix_b<sub_group, row_major>,
                             joint_matrix<sub_group, half, use::b, 7, 5, row_major>>);

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  apply_visits_each_once(queue);
  apply_pairs_elements(queue);
  copy_changes_use<half, float, 16, layout::col_major>(queue);
  copy_changes_use<int8_t, int, 19, row_major>(queue);
  copy_rounds_as_scalars_do(queue);
  tf32_has_ten_bits(queue);
  partial_sub_group_is_refused(queue);
}

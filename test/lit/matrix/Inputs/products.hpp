// Checks D = A B + C against the host, exactly.
#pragma once

#include "matrices.hpp"

/// Loads from `data`, or from a copy of it in `local`.
template <typename Matrix, typename T>
void load_operand(sub_group team, Matrix &matrix, const T *data, frame shape, T *local,
                  bool through_local) {
  if (!through_local)
    return joint_matrix_load(team, matrix, sycl::global_ptr<const T>(data + shape.start),
                             shape.stride);
  for (int i = team.get_local_linear_id(); i < shape.size; i += team.get_local_linear_range())
    local[i] = data[i];
  sycl::group_barrier(team);
  joint_matrix_load(team, matrix, sycl::local_ptr<T>(local + shape.start), shape.stride);
}

template <typename Ta, typename Tb, typename Tc, typename Td, int M, int N, int K, layout OfA,
          layout OfB>
void check_product(sycl::queue &queue, placement where, bool through_local) {
  const auto left = [](int row, int column) { return pattern<Ta>(1, row, column); };
  const auto right = [](int row, int column) { return pattern<Tb>(2, row, column); };
  const auto addend = [](int row, int column) { return pattern<Tc>(3, row, column); };
  // C and D each get both layouts.
  const layout of_c = through_local ? layout::row_major : layout::col_major;
  const device_matrix<stored<Ta>> a(queue, {M, K, OfA, where}, left);
  const device_matrix<stored<Tb>> b(queue, {K, N, OfB, where}, right);
  const device_matrix<Tc> c(queue, {M, N, of_c, where}, addend);
  const device_matrix<Td> d(queue, {M, N, OfA, where}, [](int, int) { return 77; });

  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<stored<Ta>> local_a(a.shape.size, group);
    const sycl::local_accessor<stored<Tb>> local_b(b.shape.size, group);
    group.parallel_for(one_group, [=, a = a.data, in_a = a.shape, b = b.data, in_b = b.shape,
                                   c = c.data, in_c = c.shape, d = d.data,
                                   in_d = d.shape](sycl::nd_item<1> item) SUB_GROUP_SIZE {
      const sub_group team = item.get_sub_group();
      if (!is_last(team))
        return;
      joint_matrix<sub_group, Ta, use::a, M, K, OfA> ma;
      joint_matrix<sub_group, Tb, use::b, K, N, OfB> mb;
      joint_matrix<sub_group, Tc, use::accumulator, M, N> mc;
      joint_matrix<sub_group, Td, use::accumulator, M, N> md;
      load_operand(team, ma, a, in_a, local_a.get_pointer().get(), through_local);
      load_operand(team, mb, b, in_b, local_b.get_pointer().get(), through_local);
      joint_matrix_load(team, mc, sycl::global_ptr<Tc>(c + in_c.start), in_c.stride, in_c.order);
      joint_matrix_mad(team, md, ma, mb, mc);
      joint_matrix_store(team, md, sycl::global_ptr<Td>(d + in_d.start), in_d.stride, OfA);
    });
  });

  const bool is_right = d.holds([&](int row, int column) {
    int sum = addend(row, column);
    for (int k = 0; k < K; ++k)
      sum += left(row, k) * right(k, column);
    return sum;
  });
  if (!is_right)
    std::fprintf(stderr, "in %s, with placement %d, from %s memory\n", __PRETTY_FUNCTION__,
                 int(where), through_local ? "local" : "global");
  EXPECT(is_right);
}

template <typename Ta, typename Tb, typename Tc, typename Td, int M, int N, int K, layout OfA,
          layout OfB>
void check_everywhere(sycl::queue &queue) {
  for (const placement where : {placement::aligned, placement::odd_start, placement::odd_stride})
    for (const bool through_local : {false, true})
      check_product<Ta, Tb, Tc, Td, M, N, K, OfA, OfB>(queue, where, through_local);
}

/// Each of the four matrices in both layouts.
template <typename Ta, typename Tb, typename Tc, typename Td, int M, int N, int K>
void check_layouts(sycl::queue &queue) {
  check_everywhere<Ta, Tb, Tc, Td, M, N, K, layout::row_major, layout::row_major>(queue);
  check_everywhere<Ta, Tb, Tc, Td, M, N, K, layout::col_major, layout::col_major>(queue);
}

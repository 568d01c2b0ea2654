// A dense layer, max(A B + 1, 0), on a GPU's matrix cores. Each sub-group makes one tile of it.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::half, sycl::sub_group;

constexpr std::size_t side = 64, tile = 16, tiles_across = side / tile;
// A whole number of sub-groups, whatever their size is on the device.
constexpr std::size_t group_size = 128;

int main() try {
  sycl::queue queue;
  half *a = sycl::malloc_shared<half>(side * side, queue);
  half *b = sycl::malloc_shared<half>(side * side, queue);
  float *c = sycl::malloc_shared<float>(side * side, queue);
  if (!a || !b || !c) {
    std::fprintf(stderr, "Out of device memory\n");
    return 1;
  }
  for (std::size_t i = 0; i < side * side; ++i) {
    a[i] = int(i % 7) - 3;
    b[i] = int(i % 5) - 2;
  }

  // A work-group makes a row of tiles, and its sub-groups take turns along that row.
  const sycl::nd_range<1> rows(tiles_across * group_size, group_size);
  queue.parallel_for(rows, [=](sycl::nd_item<1> item) {
    const sub_group team = item.get_sub_group();
    const std::size_t row = item.get_group(0) * tile;
    for (std::size_t column = team.get_group_linear_id() * tile; column < side;
         column += team.get_group_linear_range() * tile) {
      joint_matrix<sub_group, half, use::a, tile, tile, layout::row_major> left;
      joint_matrix<sub_group, half, use::b, tile, tile, layout::row_major> right;
      joint_matrix<sub_group, float, use::accumulator, tile, tile> sum;
      joint_matrix_fill(team, sum, 1);
      for (std::size_t k = 0; k < side; k += tile) {
        joint_matrix_load(team, left, sycl::global_ptr<half>(a + row * side + k), side);
        joint_matrix_load(team, right, sycl::global_ptr<half>(b + k * side + column), side);
        joint_matrix_mad(team, sum, left, right, sum);
      }
      joint_matrix_apply(team, sum, [](float &x) { x = sycl::fmax(x, 0.0f); });
      joint_matrix_store(team, sum, sycl::global_ptr<float>(c + row * side + column), side,
                         layout::row_major);
    }
  });
  queue.wait();

  int wrong = 0;
  for (std::size_t i = 0; i < side * side; ++i) {
    float expected = 1;
    for (std::size_t k = 0; k < side; ++k)
      expected += float(a[i / side * side + k]) * float(b[k * side + i % side]);
    wrong += c[i] != std::max(expected, 0.0f);
  }
  std::printf("%d of %zu elements are wrong\n", wrong, side * side);
  sycl::free(a, queue);
  sycl::free(b, queue);
  sycl::free(c, queue);
  return wrong == 0 ? 0 : 1;
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

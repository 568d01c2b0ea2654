// Half-precision matrix product on matrix cores, through joint_matrix. gemm_matrix.hpp has the
// tiling. argv[1] is the matrix side, rounded up to a block.
#include <sycl/sycl.hpp>

#include "gemm_matrix.hpp"

using namespace gemm;
using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::half, sycl::sub_group;

using packet [[gnu::vector_size(piece * sizeof(half)), gnu::may_alias]] = unsigned;

struct product {
  const half *a, *b;
  float *c;
  std::size_t n;

  void operator()(sycl::nd_item<2> item) const {
    struct alignas(packet) slices {
      half a[block][pitch], b[block][pitch];
    };
    slices &staged = *sycl::ext::oneapi::group_local_memory_for_overwrite<slices>(item.get_group());
    const sub_group team = item.get_sub_group();
    const unsigned items = teams * team.get_max_local_range()[0], own = item.get_local_id(1);
    const std::size_t top = item.get_group(0) * block, left = item.get_group(1) * block;
    const unsigned row = team.get_group_linear_id() / teams_across * down * tile;
    const unsigned column = team.get_group_linear_id() % teams_across * across * tile;

    joint_matrix<sub_group, float, use::accumulator, tile, tile> sums[down][across];
    for (auto &line : sums)
      for (auto &sum : line)
        joint_matrix_fill(team, sum, 0);

    for (std::size_t base = 0; base < n; base += depth) {
      for (unsigned first = 0; first < block * pieces_in_line; first += items) {
        const unsigned line = (first + own) / pieces_in_line;
        const unsigned k = (first + own) % pieces_in_line * piece;
        *reinterpret_cast<packet *>(&staged.a[line][k]) =
            *reinterpret_cast<const packet *>(&a[(top + line) * n + base + k]);
        *reinterpret_cast<packet *>(&staged.b[line][k]) =
            *reinterpret_cast<const packet *>(&b[(left + line) * n + base + k]);
      }
      sycl::group_barrier(item.get_group());
#pragma unroll
      for (unsigned k = 0; k < depth; k += tile) {
        joint_matrix<sub_group, half, use::a, tile, tile, layout::row_major> from_a[down];
        joint_matrix<sub_group, half, use::b, tile, tile, layout::col_major> from_b[across];
        for (unsigned i = 0; i < down; ++i)
          joint_matrix_load(team, from_a[i], sycl::local_ptr<half>(&staged.a[row + i * tile][k]),
                            pitch);
        for (unsigned j = 0; j < across; ++j)
          joint_matrix_load(team, from_b[j], sycl::local_ptr<half>(&staged.b[column + j * tile][k]),
                            pitch);
        for (unsigned i = 0; i < down; ++i)
          for (unsigned j = 0; j < across; ++j)
            joint_matrix_mad(team, sums[i][j], from_a[i], from_b[j], sums[i][j]);
      }
      sycl::group_barrier(item.get_group());
    }

    for (unsigned i = 0; i < down; ++i)
      for (unsigned j = 0; j < across; ++j) {
        float *const corner = &c[(top + row + i * tile) * n + left + column + j * tile];
        joint_matrix_store(team, sums[i][j], sycl::global_ptr<float>(corner), n, layout::row_major);
      }
  }
};

int main(int argc, char **argv) {
  const std::size_t n = side(argc, argv);
  sycl::queue queue{sycl::property::queue::in_order{}};
  half *a = sycl::malloc_device<half>(n * n, queue), *b = sycl::malloc_device<half>(n * n, queue);
  float *c = sycl::malloc_device<float>(n * n, queue);
  bench::check("allocation", a && b && c, true);
  queue.copy(operand<half>(n, 0).data(), a, n * n).wait();
  queue.copy(operand<half>(n, 1).data(), b, n * n).wait();

  const sycl::kernel_id id = sycl::get_kernel_id<product>();
  const std::size_t lanes =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(),
                                                              {queue.get_device()}, {id})
          .get_kernel(id)
          .get_info<sycl::info::kernel_device_specific::max_sub_group_size>(queue.get_device());
  const sycl::range<2> group{1, teams * lanes}, blocks{n / block, n / block};
  const double seconds = bench::best_seconds([&] {
    queue.parallel_for<product>(sycl::nd_range<2>{blocks * group, group}, product{a, b, c, n});
    queue.wait();
  });

  std::vector<float> result(n * n);
  queue.copy(c, result.data(), n * n).wait();
  finish(result, n, seconds);
  sycl::free(a, queue);
  sycl::free(b, queue);
  sycl::free(c, queue);
}

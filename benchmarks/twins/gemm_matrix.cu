// Twin of ../gemm_matrix.cpp, on CUDA's WMMA, or on rocWMMA, which has the same interface.
#include "gpu.hpp"

#ifdef __HIP__
#include <hip/hip_fp16.h>
#include <rocwmma/rocwmma.hpp>
namespace wmma = rocwmma;
#else
#include <mma.h>
namespace wmma = nvcuda::wmma;
#endif

#include "../gemm_matrix.hpp"

using namespace gemm;

template <unsigned Lanes>
__global__ void __launch_bounds__(teams *Lanes)
    product(float *c, const __half *a, const __half *b, std::size_t n) {
  __shared__ __align__(32) __half staged_a[block][pitch], staged_b[block][pitch];
  const unsigned own = threadIdx.x, team = own / Lanes;
  const std::size_t top = blockIdx.y * block, left = blockIdx.x * block;
  const unsigned row = team / teams_across * down * tile;
  const unsigned column = team % teams_across * across * tile;

  wmma::fragment<wmma::accumulator, tile, tile, tile, float> sums[down][across];
#pragma unroll
  for (unsigned i = 0; i < down * across; ++i)
    wmma::fill_fragment(sums[i / across][i % across], 0.0f);

  for (std::size_t base = 0; base < n; base += depth) {
#pragma unroll
    for (unsigned first = 0; first < block * pieces_in_line; first += teams * Lanes) {
      const unsigned line = (first + own) / pieces_in_line;
      const unsigned k = (first + own) % pieces_in_line * piece;
      *reinterpret_cast<uint4 *>(&staged_a[line][k]) =
          *reinterpret_cast<const uint4 *>(&a[(top + line) * n + base + k]);
      *reinterpret_cast<uint4 *>(&staged_b[line][k]) =
          *reinterpret_cast<const uint4 *>(&b[(left + line) * n + base + k]);
    }
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < depth; k += tile) {
      wmma::fragment<wmma::matrix_a, tile, tile, tile, __half, wmma::row_major> from_a[down];
      wmma::fragment<wmma::matrix_b, tile, tile, tile, __half, wmma::col_major> from_b[across];
#pragma unroll
      for (unsigned i = 0; i < down; ++i)
        wmma::load_matrix_sync(from_a[i], &staged_a[row + i * tile][k], pitch);
#pragma unroll
      for (unsigned j = 0; j < across; ++j)
        wmma::load_matrix_sync(from_b[j], &staged_b[column + j * tile][k], pitch);
#pragma unroll
      for (unsigned i = 0; i < down; ++i)
#pragma unroll
        for (unsigned j = 0; j < across; ++j)
          wmma::mma_sync(sums[i][j], from_a[i], from_b[j], sums[i][j]);
    }
    __syncthreads();
  }

#pragma unroll
  for (unsigned i = 0; i < down; ++i)
#pragma unroll
    for (unsigned j = 0; j < across; ++j)
      wmma::store_matrix_sync(&c[(top + row + i * tile) * n + left + column + j * tile], sums[i][j],
                              n, wmma::mem_row_major);
}

int main(int argc, char **argv) {
  const std::size_t n = side(argc, argv);
  const __half *a = gpu::upload(operand<__half>(n, 0)), *b = gpu::upload(operand<__half>(n, 1));
  float *c = gpu::allocate<float>(n * n);
  int lanes = 32;
#ifdef __HIP__
  gpu::check(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
#endif
  const dim3 blocks(n / block, n / block);
  const double seconds = gpu::best_seconds([&] {
    if (lanes == 64)
      product<64><<<blocks, teams * 64>>>(c, a, b, n);
    else
      product<32><<<blocks, teams * 32>>>(c, a, b, n);
  });
  finish(gpu::download(c, n * n), n, seconds);
}

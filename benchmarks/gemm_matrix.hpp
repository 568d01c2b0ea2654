// The problem and the tiling that gemm_matrix.cpp and its twins share: C = A B, where A is a
// row-major and B a column-major square of halves, and C is a row-major square of floats.
#pragma once

#include <vector>

#include "timing.hpp"

namespace gemm {

// A work-group makes a block of C, from slices of A and B that it stages in local memory. Each of
// its sub-groups makes `down` by `across` tiles.
constexpr unsigned tile = 16, block = 128, depth = 32, down = 2, across = 4;
constexpr unsigned teams_across = block / (across * tile);
constexpr unsigned teams = block / (down * tile) * teams_across;

// The slices are copied in pieces of 16 bytes. One more on each line spreads the lines over the
// banks of local memory.
constexpr unsigned piece = 8, pieces_in_line = depth / piece, pitch = depth + piece;

inline std::size_t side(int argc, char **argv) {
  return bench::round_up(bench::size_argument(argc, argv, 512), block);
}

// Small integers, so that every sum is exact.
inline float input(std::size_t index, unsigned which) {
  return std::floor(8 * bench::noise(2 * index + which)) - 4;
}

template <typename Half> std::vector<Half> operand(std::size_t n, unsigned which) {
  std::vector<Half> values(n * n);
  for (std::size_t i = 0; i < n * n; ++i)
    values[i] = Half(input(i, which));
  return values;
}

// Reports the speed, and checks that C v = A (B v).
inline void finish(const std::vector<float> &c, std::size_t n, double seconds) {
  bench::report("gemm_matrix", 2.0 * n * n * n / seconds * 1e-9, "GFLOP/s");
  std::vector<double> bv(n);
  for (std::size_t j = 0; j < n; ++j)
    for (std::size_t k = 0; k < n; ++k)
      bv[k] += input(j * n + k, 1) * (1.0 + j);
  for (std::size_t i = 0; i < n; ++i) {
    double actual = 0, expected = 0;
    for (std::size_t j = 0; j < n; ++j) {
      actual += c[i * n + j] * (1.0 + j);
      expected += input(i * n + j, 0) * bv[j];
    }
    bench::check("product", actual, expected);
  }
}

} // namespace gemm

// Shapes and types that no instruction has are made of smaller tiles, padding or plain arithmetic.
// RUN: %falx -O2 %s -o %t && %t
//
// The scalar code is right too, and padding touches no memory outside the matrix.
// RUN: %falx -O0 --falx-check -DLANES=32 %s -o %t && %t
#include "Inputs/products.hpp"

int main() {
  constexpr layout row = layout::row_major, column = layout::col_major;
  sycl::queue queue{sycl::property::queue::in_order()};
  check_everywhere<half, half, float, float, 32, 32, 8, row, column>(queue);
  check_everywhere<bfloat16, bfloat16, float, float, 8, 32, 24, column, row>(queue);
  check_everywhere<uint8_t, int8_t, int, int, 8, 16, 32, row, column>(queue);
  check_layouts<half, half, float, float, 19, 5, 21>(queue);
  check_everywhere<int8_t, int8_t, int, int, 1, 17, 3, row, row>(queue);
  check_everywhere<double, double, float, double, 9, 7, 5, row, row>(queue);
  check_everywhere<float, float, double, float, 5, 9, 2, column, column>(queue);
  check_everywhere<short, unsigned short, int, std::int64_t, 3, 4, 5, row, column>(queue);
}

// How the headers describe a joint_matrix to the device compiler. Stored objects hold these
// numbers.
#pragma once

namespace sycl::detail {

/// The extension's `matrix_type`.
enum class matrix_element : unsigned {
  bf16,
  fp16,
  tf32,
  fp32,
  fp64,
  sint8,
  sint16,
  sint32,
  sint64,
  uint8,
  uint16,
  uint32,
  uint64
};

/// The extension's `use`.
enum class matrix_use : unsigned { a, b, accumulator };

/// The most rows, and the most columns.
inline constexpr unsigned max_matrix_side = 64;

/// A smaller sub-group would need more room in each fragment.
inline constexpr unsigned min_matrix_sub_group = 8;

/// All that decides how a target spreads a matrix over a sub-group.
struct matrix_kind {
  matrix_element element;
  /// Each element is where it would be in a matrix of this type, which is nearly always its own.
  matrix_element placed_as;
  matrix_use use;
  /// Whether an A or a B is loaded from column-major memory.
  bool column_major;
  unsigned rows, columns;

  /// The slots of a fragment, which are enough for every target.
  constexpr unsigned capacity() const {
    constexpr unsigned side = min_matrix_sub_group;
    return (rows + side - 1) / side * ((columns + side - 1) / side) * side;
  }

  constexpr unsigned pack() const {
    return unsigned(element) | unsigned(placed_as) << 5 | unsigned(use) << 10 |
           unsigned(column_major) << 12 | rows << 14 | columns << 23;
  }

  static constexpr matrix_kind unpack(unsigned bits) {
    return {matrix_element(bits & 31),  matrix_element(bits >> 5 & 31),
            matrix_use(bits >> 10 & 3), (bits >> 12 & 1) != 0,
            bits >> 14 & 511,           bits >> 23};
  }
};

} // namespace sycl::detail

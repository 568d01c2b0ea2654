// What the whole-program tests of joint_matrix share.
#pragma once

#include "check.hpp"

#include <cstdint>
#include <type_traits>
#include <vector>

using namespace sycl::ext::oneapi::experimental::matrix;
using precision::tf32;
using std::int8_t, std::uint8_t;
using sycl::half, sycl::sub_group, sycl::ext::oneapi::bfloat16;

// -DLANES=32 tests another size of sub-group.
#ifdef LANES
#define SUB_GROUP_SIZE [[sycl::reqd_sub_group_size(LANES)]]
#else
#define SUB_GROUP_SIZE
#endif

/// Whole sub-groups on every device. The last of them does the work.
constexpr int group_size = 64;
inline const sycl::nd_range<1> one_group(group_size, group_size);

inline bool is_last(sub_group team) {
  return team.get_group_linear_id() + 1 == team.get_group_linear_range();
}

template <typename T> using stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

/// Where the rows of memory lie. Some devices have quicker loads for the aligned ones.
enum class placement { aligned, odd_start, odd_stride };

/// A matrix in an array of `size` elements, of which the others must not be read or written.
struct frame {
  int rows, columns;
  layout order;
  int start, stride, size;

  frame(int rows, int columns, layout order, placement where)
      : rows(rows), columns(columns), order(order), start(where == placement::odd_start ? 1 : 16) {
    const int length = order == layout::row_major ? columns : rows;
    stride = where == placement::odd_stride ? (length + 1) | 1 : length / 16 * 16 + 16;
    size = start + stride * (rows + columns - length);
  }

  int index(int row, int column) const {
    return start + (order == layout::row_major ? row * stride + column : column * stride + row);
  }
};

/// A small integer with no symmetry. Those of 8 bits take every value, so that signs matter.
template <typename T> int pattern(int seed, int row, int column) {
  const unsigned hash = (row * 67 + column + 4999 * seed + 1) * 0x9e3779b1u;
  const unsigned mixed = (hash ^ hash >> 15) * 0x85ebca6bu >> 16;
  if constexpr (std::is_integral_v<T>)
    return std::is_signed_v<T> ? int(mixed % 256) - 128 : int(mixed % 256);
  else
    return int(mixed % 7) - 3;
}

/// Device memory with `value(row, column)` in the frame, and 99 round it.
template <typename T> class device_matrix {
public:
  template <typename Formula>
  device_matrix(sycl::queue &queue, frame shape, Formula value)
      : queue(queue), shape(shape), data(sycl::malloc_device<T>(shape.size, queue)) {
    queue.copy(filled(value).data(), data, shape.size).wait();
  }
  device_matrix(const device_matrix &) = delete;
  ~device_matrix() { sycl::free(data, queue); }

  /// Whether the frame now has `value(row, column)`, and nothing else has changed.
  template <typename Formula> bool holds(Formula value) const {
    std::vector<T> got(shape.size);
    queue.copy(data, got.data(), shape.size).wait();
    const std::vector<T> wanted = filled(value);
    for (int i = 0; i < shape.size; ++i)
      if (got[i] != wanted[i]) {
        std::fprintf(stderr, "element %d from the start, with stride %d, is %g and should be %g\n",
                     i - shape.start, shape.stride, double(got[i]), double(wanted[i]));
        return false;
      }
    return true;
  }

  sycl::queue &queue;
  const frame shape;
  T *const data;

private:
  template <typename Formula> std::vector<T> filled(Formula value) const {
    std::vector<T> values(shape.size, T(99));
    for (int row = 0; row < shape.rows; ++row)
      for (int column = 0; column < shape.columns; ++column)
        values[shape.index(row, column)] = T(value(row, column));
    return values;
  }
};

// What the kernels of random_kernels.py share with compare.cpp, which runs them.
#pragma once

/// The work-items of any launch.
inline constexpr unsigned max_items = 1024;
/// `in` has this many elements on either side of the pointer.
inline constexpr unsigned input_reach = 1 << 17;
/// The elements of `out` for each work-item.
inline constexpr unsigned outputs = 8;
inline constexpr unsigned counters = 16;

struct random_arguments {
  const unsigned *in;
  unsigned *out;
  unsigned *totals;
  unsigned n, m;
};

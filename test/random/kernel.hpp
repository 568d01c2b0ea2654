// What the kernels of kernels.py are written against. Each body is a template over its work-item,
// so the same code runs on a device through SYCL and on the host through serial.cpp.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdint>
#include <vector>

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using four_words = u32 __attribute__((vector_size(16)));

inline constexpr unsigned max_items = 1024, max_groups = 16, max_group_size = 256;
/// Each input array has this many elements on either side of its pointer.
inline constexpr int input_reach = 1 << 16;
/// Eight bytes a work-item for the work-group, and eight more for its sub-group.
inline constexpr unsigned local_words = 2 * max_group_size;

/// All that a kernel writes.
struct results {
  u8 out8[2][max_items];
  u16 out16[2][max_items];
  u32 out32[2][max_items];
  u64 out64[2][max_items];
  u32 pairs[max_items][2];
  u32 rows32[max_items][8];
  u64 rows64[max_items][8];
  u32 reversed[max_items];
  u32 exchanged[max_groups][max_group_size];
  u64 last[max_items];
  /// Element k has one writer: work-item `arguments::who[k]`, or `local_who[k]` of each group.
  u8 single8[4];
  u16 single16[4];
  u32 single32[4];
  u64 single64[4];
  u32 per_group[max_groups][4];
  u32 sums[8], maxima[8];
  u32 lock, locked_sum;
};

struct record {
  u32 first, second;
  u16 third;
};

struct arguments {
  const u8 *in8;
  const u16 *in16;
  const u32 *in32;
  const u64 *in64;
  const record *records;
  results *out;
  u32 n, m, who[4], local_who[4];
};

/// Sizes in SYCL's order, with ones for the dimensions that the kernel lacks in front. A range
/// kernel counts as one with groups of one work-item.
struct launch {
  unsigned groups[3], group_size[3];
  unsigned n;
};

template <typename T> T least(T x, T y) { return x < y ? x : y; }
template <typename T> T most(T x, T y) { return x > y ? x : y; }

template <typename T, sycl::memory_order Order = sycl::memory_order::relaxed>
using atomic = sycl::atomic_ref<T, Order, sycl::memory_scope::device>;

enum team { sub_group, work_group };

/// Where a work-item is. `x` and `local_x` are its ids in the last dimension.
struct position {
  std::size_t id, x;
  unsigned local, local_x, group, group_size, lane, lanes, sub_group;
  u64 *memory;
};

template <int D> struct device_item : position {
  explicit device_item(sycl::item<D> it) : position{it.get_linear_id(), it[D - 1]} {}
};

template <int D> struct device_nd_item : position {
  device_nd_item(sycl::nd_item<D> it, u64 *local_memory)
      : position{it.get_global_linear_id(),
                 it.get_global_id(D - 1),
                 unsigned(it.get_local_linear_id()),
                 unsigned(it.get_local_id(D - 1)),
                 unsigned(it.get_group_linear_id()),
                 unsigned(it.get_local_range().size()),
                 it.get_sub_group().get_local_linear_id(),
                 it.get_sub_group().get_local_linear_range(),
                 it.get_sub_group().get_group_linear_id(),
                 local_memory},
        it(it) {}

  template <team Of> auto members() const {
    if constexpr (Of == work_group)
      return it.get_group();
    else
      return it.get_sub_group();
  }
  template <team Of> void barrier() const { sycl::group_barrier(members<Of>()); }
  template <team Of, typename Op, typename T> T reduce(T x) const {
    return sycl::reduce_over_group(members<Of>(), x, Op());
  }
  template <team Of, typename Op, typename T> T inclusive_scan(T x) const {
    return sycl::inclusive_scan_over_group(members<Of>(), x, Op());
  }
  template <team Of, typename Op, typename T> T exclusive_scan(T x) const {
    return sycl::exclusive_scan_over_group(members<Of>(), x, Op());
  }
  template <team Of> bool any(bool x) const { return sycl::any_of_group(members<Of>(), x); }
  template <team Of, typename T> T broadcast(T x, unsigned source) const {
    return sycl::group_broadcast(members<Of>(), x, source);
  }
  template <typename T> T shuffle(T x, unsigned source) const {
    return sycl::select_from_group(it.get_sub_group(), x, source);
  }

  sycl::nd_item<D> it;
};

/// One work-item's part in a barrier or a collective.
struct meeting {
  enum { barrier, reduce, inclusive_scan, exclusive_scan, select } kind;
  team of;
  /// What the work-item brings, and afterwards what it gets.
  u64 value;
  /// The identity of `combine`, or the work-item to select from.
  u64 extra;
  u64 (*combine)(u64, u64);
};

/// Lets the other work-items run until the whole team has called this. Returns the value.
u64 meet(meeting part);

struct serial_item : position {
  template <team Of> void barrier() const { meet({meeting::barrier, Of, 0, 0, nullptr}); }
  template <team Of, typename Op, typename T> T reduce(T x) const {
    return combine<Op>(meeting::reduce, Of, x);
  }
  template <team Of, typename Op, typename T> T inclusive_scan(T x) const {
    return combine<Op>(meeting::inclusive_scan, Of, x);
  }
  template <team Of, typename Op, typename T> T exclusive_scan(T x) const {
    return combine<Op>(meeting::exclusive_scan, Of, x);
  }
  template <team Of> bool any(bool x) const { return reduce<Of, sycl::bit_or<u32>>(u32(x)); }
  template <team Of, typename T> T broadcast(T x, unsigned source) const {
    return T(meet({meeting::select, Of, u64(x), source, nullptr}));
  }
  template <typename T> T shuffle(T x, unsigned source) const {
    return broadcast<team::sub_group>(x, source);
  }

private:
  /// The floats that kernels combine are small whole numbers, so they too fit an integer.
  template <typename Op, typename T> static T combine(decltype(meeting::kind) kind, team of, T x) {
    return T(meet({kind, of, u64(x), u64(sycl::known_identity_v<Op, T>),
                   [](u64 left, u64 right) { return u64(Op()(T(left), T(right))); }}));
  }
};

struct test_case {
  unsigned seed;
  /// The size that the kernel requires, or zero.
  unsigned sub_group_size;
  std::vector<launch> launches;
  void (*submit)(sycl::handler &, const launch &, const arguments &);
  void (*body)(const serial_item &, const arguments &);
};

/// Runs the work-items one at a time on this thread.
void run_serially(const test_case &test, const launch &shape, const arguments &given,
                  unsigned sub_group_size);

/// The generated file defines this.
std::vector<test_case> test_cases();

template <int D> sycl::range<D> last_of(const unsigned (&sizes)[3]) {
  sycl::range<D> result;
  for (int i = 0; i < D; ++i)
    result[i] = sizes[3 - D + i];
  return result;
}

struct range_kernel {
  arguments a;

  template <typename Kernel, int D>
  static void submit(sycl::handler &group, const launch &shape, const arguments &a) {
    group.parallel_for(last_of<D>(shape.groups), Kernel{{a}});
  }
};

struct nd_range_kernel {
  arguments a;
  sycl::local_accessor<u64> memory;

  template <typename Kernel, int D>
  static void submit(sycl::handler &group, const launch &shape, const arguments &a) {
    const sycl::range<D> size = last_of<D>(shape.group_size);
    group.parallel_for(sycl::nd_range<D>(last_of<D>(shape.groups) * size, size),
                       Kernel{{a, {local_words, group}}});
  }
};

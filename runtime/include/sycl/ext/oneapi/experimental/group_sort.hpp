// Sorting by the work-items of a group, with the default sorters of sycl_ext_oneapi_group_sort.
#pragma once

#include <sycl/group_algorithms.hpp>
#include <sycl/span.hpp>

namespace sycl {
namespace detail {

/// One round of a merge sort: merges each pair of sorted runs of `run` elements. An element's new
/// place is its place in its own run, plus the number in the other run that go before it.
template <typename Group, typename From, typename To, typename Compare>
void merge_runs(Group g, From from, To to, std::size_t count, std::size_t run, Compare less) {
  for (std::size_t i = g.get_local_linear_id(); i < count; i += g.get_local_linear_range()) {
    const std::size_t own = i & -run, other = own ^ run;
    const bool is_left = own < other;
    const std::size_t begin = other < count ? other : count;
    std::size_t low = begin, high = count - begin < run ? count : begin + run;
    while (low < high) {
      const std::size_t middle = low + (high - low) / 2;
      // Of equal elements, those on the left go first.
      if (is_left ? bool(less(from[middle], from[i])) : !less(from[i], from[middle]))
        low = middle + 1;
      else
        high = middle;
    }
    to[(is_left ? own : other) + (i - own) + (low - begin)] = from[i];
  }
  sycl::group_barrier(g);
}

/// A stable sort. `spare` has room for `count` elements.
template <typename Group, typename Ptr, typename T, typename Compare>
void merge_sort(Group g, Ptr data, T *spare, std::size_t count, Compare less) {
  sycl::group_barrier(g);
  // Rounds come in pairs, which end in `data`. A round with one run only copies.
  for (std::size_t run = 1; run < count; run *= 4) {
    merge_runs(g, data, spare, count, run, less);
    merge_runs(g, spare, data, count, 2 * run, less);
  }
}

template <typename T> constexpr std::size_t room_for(std::size_t count) {
  return count * sizeof(T) + alignof(T);
}

template <typename T> T *align_for(span<std::byte> scratch) {
  const auto gap = -reinterpret_cast<std::uintptr_t>(scratch.data()) % alignof(T);
  return reinterpret_cast<T *>(scratch.data() + gap);
}

} // namespace detail

namespace ext::oneapi::experimental {

template <typename Group, std::size_t Extent> class group_with_scratchpad {
public:
  group_with_scratchpad(Group g, span<std::byte, Extent> scratch) : members(g), memory(scratch) {}
  Group get_group() const { return members; }
  span<std::byte, Extent> get_memory() const { return memory; }

private:
  Group members;
  span<std::byte, Extent> memory;
};

template <typename Compare = std::less<>> class default_sorter {
public:
  template <std::size_t Extent>
  default_sorter(span<std::byte, Extent> scratch, Compare comp = {})
      : memory(scratch), less(comp) {}

  template <typename Group, typename Ptr> void operator()(Group g, Ptr first, Ptr last) const {
    using element = sycl::detail::pointed_to<Ptr>;
    sycl::detail::merge_sort(g, first, sycl::detail::align_for<element>(memory), last - first,
                             less);
  }

  template <typename Group, typename T> T operator()(Group g, T value) const {
    const std::size_t self = g.get_local_linear_id(), count = g.get_local_linear_range();
    T *const values = sycl::detail::align_for<T>(memory);
    sycl::group_barrier(g);
    values[self] = value;
    sycl::detail::merge_sort(g, values, values + count, count, less);
    value = values[self];
    sycl::group_barrier(g);
    return value;
  }

  /// The scratch memory for joint_sort, and then for sort_over_group.
  template <typename T>
  static constexpr std::size_t memory_required(memory_scope, std::size_t count) {
    return sycl::detail::room_for<T>(count);
  }
  template <typename T, int Dimensions>
  static constexpr std::size_t memory_required(memory_scope, range<Dimensions> group_size) {
    return sycl::detail::room_for<T>(2 * group_size.size());
  }

private:
  span<std::byte> memory;
  Compare less;
};

// The extension's later names.
namespace default_sorters {

template <typename Compare = std::less<>> struct joint_sorter : default_sorter<Compare> {
  template <std::size_t Extent>
  joint_sorter(span<std::byte, Extent> scratch, Compare comp = {})
      : default_sorter<Compare>(scratch, comp) {}
};

template <typename T, typename Compare = std::less<>>
struct group_sorter : default_sorter<Compare> {
  using default_sorter<Compare>::default_sorter;
  static constexpr std::size_t memory_required(memory_scope, std::size_t group_size) {
    return sycl::detail::room_for<T>(2 * group_size);
  }
};

} // namespace default_sorters

/// These take a group and a sorter, or a group with scratch memory and a comparison.
template <typename GroupOrHelper, typename Ptr, typename SorterOrCompare = std::less<>>
void joint_sort(GroupOrHelper members, Ptr first, Ptr last, SorterOrCompare order = {}) {
  if constexpr (is_group_v<GroupOrHelper>)
    order(members, first, last);
  else
    default_sorter<SorterOrCompare>(members.get_memory(), order)(members.get_group(), first, last);
}

template <typename GroupOrHelper, typename T, typename SorterOrCompare = std::less<>>
T sort_over_group(GroupOrHelper members, T value, SorterOrCompare order = {}) {
  if constexpr (is_group_v<GroupOrHelper>)
    return order(members, value);
  else
    return default_sorter<SorterOrCompare>(members.get_memory(), order)(members.get_group(), value);
}

} // namespace ext::oneapi::experimental
} // namespace sycl

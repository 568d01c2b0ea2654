// The work-items of a work-group that share a wave or a set of SIMD lanes.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/item.hpp>

namespace sycl {

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  id<1> get_group_id() const noexcept { return index; }
  id<1> get_local_id() const noexcept { return lane; }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return width; }

  std::uint32_t get_group_linear_id() const noexcept { return index; }
  std::uint32_t get_local_linear_id() const noexcept { return lane; }
  std::uint32_t get_group_linear_range() const noexcept { return (items + width - 1) / width; }
  std::uint32_t get_local_linear_range() const noexcept {
    const std::uint32_t left = items - index * width;
    return left < width ? left : width;
  }
  bool leader() const noexcept { return lane == 0; }

  // DPC++'s older spellings of the group functions.
  template <typename T> T shuffle(T x, id<1> from) const {
    return detail::shuffle_words(x, unsigned(from[0]));
  }
  template <typename T> T shuffle_down(T x, std::uint32_t delta) const {
    return shuffle(x, lane + delta);
  }
  template <typename T> T shuffle_up(T x, std::uint32_t delta) const {
    return shuffle(x, lane - delta);
  }
  template <typename T> T shuffle_xor(T x, id<1> mask) const { return shuffle(x, lane ^ mask[0]); }
  template <typename Pointer> auto load(Pointer from) const { return from[lane]; }
  template <typename Pointer, typename T> void store(Pointer to, const T &x) const { to[lane] = x; }
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    FALX_DEVICE_OR(detail::__falx_barrier(detail::team::sub_group), void());
  }

  friend bool operator==(const sub_group &a, const sub_group &b) noexcept {
    return a.index == b.index && a.width == b.width && a.items == b.items;
  }
  friend bool operator!=(const sub_group &a, const sub_group &b) noexcept { return !(a == b); }

private:
  friend detail::impl;
  /// Makes this a literal type, which a constexpr function may take.
  constexpr explicit sub_group(std::nullptr_t) {}

  /// The calling work-item's sub-group.
  explicit sub_group(detail::internal) {
#ifdef __SYCL_DEVICE_ONLY__
    index = detail::__falx_sub_group_id();
    lane = detail::__falx_lane_id();
    width = detail::__falx_sub_group_max_size();
    items =
        detail::__falx_group_size(0) * detail::__falx_group_size(1) * detail::__falx_group_size(2);
#endif
  }

  std::uint32_t index = 0, lane = 0, width = 1;
  std::uint32_t items = 1; // in the whole work-group
};

namespace ext::oneapi {
using sycl::sub_group;
} // namespace ext::oneapi

} // namespace sycl

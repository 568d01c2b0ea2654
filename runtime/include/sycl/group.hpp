// A work-group, and a work-item of an nd-range kernel.
#pragma once

#include <sycl/detail/group_copy.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {
namespace detail {

inline void group_fence() noexcept {
  FALX_DEVICE_OR(__scoped_atomic_thread_fence(__ATOMIC_ACQ_REL, __MEMORY_SCOPE_WRKGRP), void());
}

} // namespace detail

template <int Dimensions> class group : public detail::group_copy {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  id_type get_group_id() const noexcept { return index; }
  std::size_t get_group_id(int dimension) const noexcept { return index[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return index[dimension]; }
  id_type get_local_id() const noexcept { return local_id; }
  std::size_t get_local_id(int dimension) const noexcept { return local_id[dimension]; }
  range_type get_local_range() const noexcept { return size; }
  std::size_t get_local_range(int dimension) const noexcept { return size[dimension]; }
  range_type get_group_range() const noexcept { return count; }
  std::size_t get_group_range(int dimension) const noexcept { return count[dimension]; }
  range_type get_max_local_range() const noexcept { return size; }

  std::size_t get_group_linear_id() const noexcept { return detail::linearize(index, count); }
  std::size_t get_local_linear_id() const noexcept { return detail::linearize(local_id, size); }
  std::size_t get_group_linear_range() const noexcept { return count.size(); }
  std::size_t get_local_linear_range() const noexcept { return size.size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // Defined in hierarchical.hpp.
  template <typename Function> void parallel_for_work_item(const Function &function) const noexcept;
  template <typename Function>
  void parallel_for_work_item(range_type logical_range, const Function &function) const noexcept;

  // SYCL 1.2.1
  id_type get_id() const noexcept { return index; }
  std::size_t get_id(int dimension) const noexcept { return index[dimension]; }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return count * size; }
  std::size_t get_global_range(int dimension) const noexcept {
    return count[dimension] * size[dimension];
  }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    detail::group_fence();
  }

  friend bool operator==(const group &a, const group &b) noexcept {
    return a.index == b.index && a.count == b.count && a.size == b.size;
  }
  friend bool operator!=(const group &a, const group &b) noexcept { return !(a == b); }

private:
  friend detail::impl;

  /// The calling work-item's group.
  explicit group(detail::internal) {
#ifdef __SYCL_DEVICE_ONLY__
    index = detail::from_axes<id_type, detail::__falx_group_id>();
    local_id = detail::from_axes<id_type, detail::__falx_local_id>();
    count = detail::from_axes<range_type, detail::__falx_group_count>();
    size = detail::from_axes<range_type, detail::__falx_group_size>();
#endif
  }

  /// The calling group of a hierarchical kernel, whose work-items are loop iterations.
  group(detail::internal, range_type items) : group(detail::internal{}) { size = items; }

  id_type index, local_id;
  range_type count, size;
};

template <int Dimensions> class nd_item : public detail::group_copy {
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;

public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id_type get_global_id() const noexcept { return index + offset; }
  std::size_t get_global_id(int dimension) const noexcept {
    return index[dimension] + offset[dimension];
  }
  std::size_t get_global_linear_id() const noexcept { return detail::linearize(index, size); }
  range_type get_global_range() const noexcept { return size; }
  std::size_t get_global_range(int dimension) const noexcept { return size[dimension]; }

  id_type get_local_id() const noexcept { return team.get_local_id(); }
  std::size_t get_local_id(int dimension) const noexcept { return team.get_local_id(dimension); }
  std::size_t get_local_linear_id() const noexcept { return team.get_local_linear_id(); }
  range_type get_local_range() const noexcept { return team.get_local_range(); }
  std::size_t get_local_range(int dimension) const noexcept {
    return team.get_local_range(dimension);
  }

  group<Dimensions> get_group() const noexcept { return team; }
  std::size_t get_group(int dimension) const noexcept { return team[dimension]; }
  std::size_t get_group_linear_id() const noexcept { return team.get_group_linear_id(); }
  range_type get_group_range() const noexcept { return team.get_group_range(); }
  std::size_t get_group_range(int dimension) const noexcept {
    return team.get_group_range(dimension);
  }
  sub_group get_sub_group() const noexcept { return detail::impl::make<sub_group>(); }
  /// Defined in ext/oneapi/experimental/root_group.hpp.
  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept;

  id_type get_offset() const noexcept { return offset; }
  nd_range<Dimensions> get_nd_range() const noexcept { return {size, get_local_range(), offset}; }

  // SYCL 1.2.1
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    detail::work_group_barrier();
  }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    detail::group_fence();
  }

  friend bool operator==(const nd_item &a, const nd_item &b) noexcept {
    return a.team == b.team && a.index == b.index && a.offset == b.offset;
  }
  friend bool operator!=(const nd_item &a, const nd_item &b) noexcept { return !(a == b); }

private:
  friend detail::impl;

  /// The calling work-item.
  explicit nd_item(detail::internal) : team(detail::impl::make<group<Dimensions>>()) {
#ifdef __SYCL_DEVICE_ONLY__
    index = detail::from_axes<id_type, detail::__falx_global_id>();
    offset = detail::from_axes<id_type, detail::__falx_global_offset>();
    size = detail::from_axes<range_type, detail::__falx_global_size>();
#endif
  }

  group<Dimensions> team;
  id_type index, offset;
  range_type size;
};

} // namespace sycl

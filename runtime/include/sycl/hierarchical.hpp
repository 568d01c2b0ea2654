// Hierarchical parallelism. One physical work-item runs each work-group, and each
// parallel_for_work_item is a loop. Variables of work-group scope are then shared for free.
#pragma once

#include <sycl/detail/checks.hpp>
#include <sycl/group.hpp>

namespace sycl {

template <int Dimensions> class h_item {
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using item_type = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  item_type get_global() const noexcept { return global; }
  range_type get_global_range() const noexcept { return global.get_range(); }
  std::size_t get_global_range(int dimension) const noexcept { return global.get_range(dimension); }
  id_type get_global_id() const noexcept { return global.get_id(); }
  std::size_t get_global_id(int dimension) const noexcept { return global[dimension]; }

  item_type get_local() const noexcept { return logical; }
  range_type get_local_range() const noexcept { return logical.get_range(); }
  std::size_t get_local_range(int dimension) const noexcept { return logical.get_range(dimension); }
  id_type get_local_id() const noexcept { return logical.get_id(); }
  std::size_t get_local_id(int dimension) const noexcept { return logical[dimension]; }

  item_type get_logical_local() const noexcept { return logical; }
  range_type get_logical_local_range() const noexcept { return logical.get_range(); }
  std::size_t get_logical_local_range(int dimension) const noexcept {
    return logical.get_range(dimension);
  }
  id_type get_logical_local_id() const noexcept { return logical.get_id(); }
  std::size_t get_logical_local_id(int dimension) const noexcept { return logical[dimension]; }

  item_type get_physical_local() const noexcept { return physical; }
  range_type get_physical_local_range() const noexcept { return physical.get_range(); }
  std::size_t get_physical_local_range(int dimension) const noexcept {
    return physical.get_range(dimension);
  }
  id_type get_physical_local_id() const noexcept { return physical.get_id(); }
  std::size_t get_physical_local_id(int dimension) const noexcept { return physical[dimension]; }

  friend bool operator==(const h_item &a, const h_item &b) noexcept {
    return a.global == b.global && a.logical == b.logical && a.physical == b.physical;
  }
  friend bool operator!=(const h_item &a, const h_item &b) noexcept { return !(a == b); }

private:
  friend detail::impl;
  h_item(detail::internal, const group<Dimensions> &team, id_type physical_id, id_type logical_id,
         range_type logical_range)
      : global(detail::impl::make<item_type>(
            team.get_group_id() * team.get_local_range() + physical_id, team.get_global_range())),
        logical(detail::impl::make<item_type>(logical_id, logical_range)),
        physical(detail::impl::make<item_type>(physical_id, team.get_local_range())) {}

  item_type global, logical, physical;
};

namespace detail {

/// No device has larger work-groups. This sizes private_memory.
inline constexpr std::size_t max_hierarchical_group = 1024;

template <int Dimension = 0, int D, typename Visit>
void for_each_id(const range<D> &size, const Visit &visit, id<D> index = {}) {
  for (std::size_t i = 0; i < size[Dimension]; ++i) {
    index[Dimension] = i;
    if constexpr (Dimension + 1 == D) {
      FALX_DEVICE_OR(__falx_mark_item_loop(i), void());
      visit(index);
    } else {
      for_each_id<Dimension + 1>(size, visit, index);
    }
  }
}

} // namespace detail

template <typename T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions> &) {}

  T &operator()(const h_item<Dimensions> &owner) {
    return values[owner.get_physical_local().get_linear_id()];
  }

private:
  T values[detail::max_hierarchical_group];
};

template <int Dimensions>
template <typename Function>
void group<Dimensions>::parallel_for_work_item(const Function &function) const noexcept {
  detail::for_each_id(size, [&](id_type each) {
    const detail::logical_item named(get_group_id() * size + each);
    function(detail::impl::make<h_item<Dimensions>>(*this, each, each, size));
  });
}

template <int Dimensions>
template <typename Function>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const Function &function) const noexcept {
  detail::for_each_id(logical_range, [&](id_type each) {
    const detail::logical_item named(get_group_id() * size + each % size);
    function(detail::impl::make<h_item<Dimensions>>(*this, each % size, each, logical_range));
  });
}

} // namespace sycl

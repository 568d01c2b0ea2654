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

/// Calls `visit` for `count` ids of one row, from `index` on. They may run together.
template <int D, typename Visit>
void visit_run(id<D> index, std::size_t count, const Visit &visit) {
  const std::size_t first = index[D - 1];
  for (std::size_t i = 0; i < count; ++i) {
    FALX_DEVICE_OR(__falx_mark_item_loop(i), void());
    index[D - 1] = first + i;
    visit(index);
  }
}

/// Calls `visit` with the first id of each row.
template <int Dimension = 0, int D, typename Visit>
void for_each_row(const range<D> &size, const Visit &visit, id<D> index = {}) {
  if constexpr (Dimension + 1 == D)
    visit(index);
  else
    for (std::size_t i = 0; i < size[Dimension]; ++i) {
      index[Dimension] = i;
      for_each_row<Dimension + 1>(size, visit, index);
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
  const auto run_item = [&](id_type each) {
    const detail::logical_item named(get_group_id() * size + each);
    function(detail::impl::make<h_item<Dimensions>>(*this, each, each, size));
  };
  detail::for_each_row(
      size, [&](id_type row) { detail::visit_run(row, size[Dimensions - 1], run_item); });
}

template <int Dimensions>
template <typename Function>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const Function &function) const noexcept {
  const auto run_item = [&](id_type each) {
    const detail::logical_item named(get_group_id() * size + each % size);
    function(detail::impl::make<h_item<Dimensions>>(*this, each % size, each, logical_range));
  };
  // The logical items of one physical item share its private_memory, so they must run in turn.
  constexpr int last = Dimensions - 1;
  detail::for_each_row(logical_range, [&](id_type run) {
    for (; run[last] < logical_range[last]; run[last] += size[last]) {
      const std::size_t left = logical_range[last] - run[last];
      detail::visit_run(run, left < size[last] ? left : size[last], run_item);
    }
  });
}

} // namespace sycl

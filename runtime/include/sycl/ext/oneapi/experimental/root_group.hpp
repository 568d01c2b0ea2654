// sycl_ext_oneapi_root_group: all the work-items of a launch, and a barrier among them.
#pragma once

#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>

namespace sycl {
namespace ext::oneapi::experimental {

enum class execution_scope { work_item, sub_group, work_group, root_group };

template <int Dimensions> class root_group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  id_type get_group_id() const noexcept { return {}; }
  id_type get_local_id() const noexcept { return self.get_global_id(); }
  range_type get_group_range() const noexcept { return range_type() + 1; }
  range_type get_local_range() const noexcept { return self.get_global_range(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept { return 0; }
  std::size_t get_local_linear_id() const noexcept { return self.get_global_linear_id(); }
  std::size_t get_group_linear_range() const noexcept { return 1; }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The caller's place among all the work-items, sub-groups or work-groups.

  template <execution_scope Scope> auto get_id() const noexcept {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_id();
    else if constexpr (Scope == execution_scope::work_group)
      return self.get_group().get_group_id();
    else
      return id<1>(get_linear_id<Scope>());
  }
  template <execution_scope Scope> auto get_range() const noexcept {
    static_assert(Scope != execution_scope::root_group, "give a scope within the root group");
    if constexpr (Scope == execution_scope::work_item)
      return get_local_range();
    else if constexpr (Scope == execution_scope::work_group)
      return self.get_group_range();
    else
      return self.get_sub_group().get_group_range() * self.get_group_range().size();
  }
  template <execution_scope Scope> std::size_t get_linear_id() const noexcept {
    static_assert(Scope != execution_scope::root_group, "give a scope within the root group");
    if constexpr (Scope == execution_scope::work_item)
      return get_local_linear_id();
    else if constexpr (Scope == execution_scope::work_group)
      return self.get_group_linear_id();
    else
      return self.get_group_linear_id() * self.get_sub_group().get_group_linear_range() +
             self.get_sub_group().get_group_linear_id();
  }
  template <execution_scope Scope> std::size_t get_linear_range() const noexcept {
    return get_range<Scope>().size();
  }

private:
  friend sycl::detail::impl;
  root_group(sycl::detail::internal, const nd_item<Dimensions> &caller) : self(caller) {}
  group<Dimensions> object() const noexcept { return self.get_group(); }

  nd_item<Dimensions> self;
};

template <int D> struct is_fixed_topology_group<root_group<D>> : std::true_type {};

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() {
  return sycl::detail::impl::make<nd_item<Dimensions>>().ext_oneapi_get_root_group();
}
} // namespace this_work_item

namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel

} // namespace ext::oneapi::experimental

template <int Dimensions>
ext::oneapi::experimental::root_group<Dimensions>
nd_item<Dimensions>::ext_oneapi_get_root_group() const noexcept {
  return detail::impl::make<ext::oneapi::experimental::root_group<Dimensions>>(*this);
}

namespace detail {

/// One work-item of each group calls this, and waits for the others. Together they add 2^31 to the
/// counter, so its top bit flips when the last one comes, and it is then ready for the next time.
template <int D> void meet_other_groups([[maybe_unused]] const group<D> &own) {
#ifdef __SYCL_DEVICE_ONLY__
  std::uint32_t *const counter = __falx_root_counter();
  if (!counter)
    return;
  constexpr std::uint32_t top = 1U << 31;
  const auto others = static_cast<std::uint32_t>(own.get_group_linear_range() - 1);
  const std::uint32_t before =
      __scoped_atomic_fetch_add(counter, own.get_group_linear_id() == 0 ? top - others : 1,
                                __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
  while ((__scoped_atomic_load_n(counter, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) ^ before) <
         top) {
  }
  fence(memory_order::acquire, memory_scope::device);
#endif
}

} // namespace detail

template <int D>
void group_barrier(ext::oneapi::experimental::root_group<D> root,
                   memory_scope scope = memory_scope::device) {
  const group<D> own = detail::impl::of(root);
  scope = scope < memory_scope::device ? memory_scope::device : scope;
  detail::fence(memory_order::release, scope);
  sycl::group_barrier(own);
  if (own.leader())
    detail::meet_other_groups(own);
  sycl::group_barrier(own);
  detail::fence(memory_order::acquire, scope);
}

} // namespace sycl

// sycl_khr_group_interface: one short interface for work-groups, sub-groups and their members.
#pragma once

#include <sycl/group.hpp>
#include <sycl/version.hpp>

#if __cplusplus > 202002L && __has_include(<mdspan>)
#include <mdspan>
#endif

namespace sycl {
namespace detail {

/// The members that need std::extents.
#ifdef __cpp_lib_mdspan
template <typename Derived, typename Index, int Dimensions, bool IsSingle> class with_extents {
  template <std::size_t... Axes>
  static auto make(const range<Dimensions> &size, std::index_sequence<Axes...>) {
    return std::extents<Index, (void(Axes), IsSingle ? 1 : std::dynamic_extent)...>(size[Axes]...);
  }
  using axes = std::make_index_sequence<Dimensions>;

public:
  using extents_type = decltype(make({}, axes()));
  using rank_type = typename extents_type::rank_type;

  constexpr extents_type extents() const noexcept {
    if constexpr (IsSingle)
      return {};
    else
      return make(impl::of(static_cast<const Derived &>(*this)).get_local_range(), axes());
  }
  constexpr Index extent(rank_type r) const noexcept { return extents().extent(r); }
  static constexpr rank_type rank() noexcept { return extents_type::rank(); }
  static constexpr rank_type rank_dynamic() noexcept { return extents_type::rank_dynamic(); }
  static constexpr std::size_t static_extent(rank_type r) noexcept {
    return extents_type::static_extent(r);
  }
};
#else
template <typename Derived, typename Index, int Dimensions, bool IsSingle> class with_extents {};
#endif

/// Presents a group or a sub_group of SYCL 2020.
template <typename Group>
class group_interface : public with_extents<group_interface<Group>, typename Group::linear_id_type,
                                            Group::dimensions, false> {
public:
  using id_type = typename Group::id_type;
  using linear_id_type = typename Group::linear_id_type;
  using range_type = typename Group::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Group::dimensions;
  static constexpr memory_scope fence_scope = Group::fence_scope;

  operator Group() const noexcept { return members; }

  id_type id() const noexcept { return members.get_group_id(); }
  linear_id_type linear_id() const noexcept { return members.get_group_linear_id(); }
  range_type range() const noexcept { return members.get_group_range(); }
  size_type size() const noexcept { return members.get_local_linear_range(); }

protected:
  friend impl;
  explicit group_interface(const Group &g) noexcept : members(g) {}
  Group object() const noexcept { return members; }

  Group members;
};

} // namespace detail

namespace khr {

template <int Dimensions = 1> class work_group : public detail::group_interface<group<Dimensions>> {
public:
  work_group(const group<Dimensions> &g) noexcept : work_group::group_interface(g) {}

  friend bool operator==(const work_group &a, const work_group &b) noexcept {
    return a.members == b.members;
  }
  friend bool operator!=(const work_group &a, const work_group &b) noexcept { return !(a == b); }
};

class sub_group : public detail::group_interface<sycl::sub_group> {
public:
  sub_group(const sycl::sub_group &g) noexcept : group_interface(g) {}

  size_type max_size() const noexcept { return size_type(members.get_max_local_range()[0]); }

  friend bool operator==(const sub_group &a, const sub_group &b) noexcept {
    return a.members == b.members;
  }
  friend bool operator!=(const sub_group &a, const sub_group &b) noexcept { return !(a == b); }
};

template <typename ParentGroup>
class member_item
    : public detail::with_extents<member_item<ParentGroup>, typename ParentGroup::size_type,
                                  ParentGroup::dimensions, true> {
public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  id_type id() const noexcept { return detail::impl::of(parent).get_local_id(); }
  linear_id_type linear_id() const noexcept {
    return detail::impl::of(parent).get_local_linear_id();
  }
  range_type range() const noexcept { return detail::impl::of(parent).get_local_range(); }
  constexpr size_type size() const noexcept { return 1; }

  friend bool operator==(const member_item &a, const member_item &b) noexcept {
    return a.parent == b.parent && a.id() == b.id();
  }
  friend bool operator!=(const member_item &a, const member_item &b) noexcept { return !(a == b); }

private:
  friend detail::impl;
  member_item(detail::internal, const ParentGroup &g) : parent(g) {}

  ParentGroup parent;
};

template <int Dimensions>
member_item<work_group<Dimensions>> get_member_item(const work_group<Dimensions> &g) noexcept {
  return detail::impl::make<member_item<work_group<Dimensions>>>(g);
}
inline member_item<sub_group> get_member_item(const sub_group &g) noexcept {
  return detail::impl::make<member_item<sub_group>>(g);
}

template <typename Group> bool leader_of(const detail::group_interface<Group> &g) noexcept {
  return detail::impl::of(g).leader();
}
template <typename ParentGroup> bool leader_of(const member_item<ParentGroup> &) noexcept {
  return true;
}

} // namespace khr
} // namespace sycl

// What the headers do for --falx-check.
#pragma once

#include <falx/check.h>
#include <sycl/detail/device_builtins.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

#if defined(__FALX_CHECK__) && defined(__SYCL_DEVICE_ONLY__)
inline constexpr bool is_checked = true;
#else
inline constexpr bool is_checked = false;
#endif

#if defined(__FALX_CHECK__) && !defined(__SYCL_DEVICE_ONLY__)
/// Runs before the program's global objects can start the runtime.
[[gnu::constructor(101)]] static void enable_checks() { falx_enable_checks(); }
#endif

/// Returns `element`. The index is checked only if the element is used, so `&acc[size]` is allowed.
template <typename T, int Rank, int Dimension = 0>
T *checked_element(T *element, const id<Rank> &index, const range<Rank> &extent) {
  if constexpr (Dimension + 1 < Rank)
    element = checked_element<T, Rank, Dimension + 1>(element, index, extent);
  return static_cast<T *>(
      __falx_mark_element(element, index[Dimension], extent[Dimension], Dimension));
}

/// While it lives, reports name the work-item `index` and not the one that stands in for it.
struct [[maybe_unused]] logical_item {
  template <int D> explicit logical_item([[maybe_unused]] const id<D> &index) noexcept {
    if constexpr (is_checked)
      __falx_mark_item(D, index[D - 1], index[D > 1 ? D - 2 : 0], index[0]);
  }
#if defined(__FALX_CHECK__) && defined(__SYCL_DEVICE_ONLY__)
  ~logical_item() { __falx_mark_item(0, 0, 0, 0); }
#endif
};

/// What `acc[i]` gives once `Given` indices are known. It keeps them all, to check them at the end.
template <typename Accessor, int Rank, int Given = 0> struct checked_subscript {
  Accessor owner;
  id<Rank> index = {};

  decltype(auto) operator[](std::size_t next) const {
    id<Rank> longer = index;
    longer[Given] = next;
    if constexpr (Given + 1 == Rank)
      return owner[longer];
    else
      return checked_subscript<Accessor, Rank, Given + 1>{owner, longer};
  }
};

} // namespace sycl::detail

// sycl_ext_oneapi_auto_local_range: an nd_range whose work-group size Falx chooses.
#pragma once

#include <sycl/range.hpp>

#include <cstdint>

namespace sycl {
namespace detail {

/// Stands for a size that is yet to be chosen.
inline constexpr std::size_t automatic_size = ~std::size_t(0);

/// The largest work-group that divides `global` and that any kernel has registers for. The last
/// dimension is served first, since its work-items are neighbours.
template <int D> [[gnu::noinline]] range<D> choose_group_size(const range<D> &global) {
  range<D> chosen;
  std::size_t room = 256;
  for (int i = D - 1; i >= 0; --i) {
    for (chosen[i] = room; global[i] % chosen[i] != 0;)
      --chosen[i];
    room /= chosen[i];
  }
  return chosen;
}

/// `shape`, with a work-group size in place of auto_range: `required`, by axis, if there is one.
template <int D>
nd_range<D> with_group_size(const nd_range<D> &shape, const std::uint32_t *required = nullptr) {
  range<D> size = shape.get_local_range();
  if (size[0] != automatic_size)
    return shape;
  if (required && required[0] != 0)
    for (int axis = 0; axis < D; ++axis)
      size[D - 1 - axis] = required[axis];
  else
    size = choose_group_size(shape.get_global_range());
  return {shape.get_global_range(), size, shape.get_offset()};
}

} // namespace detail

namespace ext::oneapi::experimental {

template <int Dimensions> range<Dimensions> auto_range() {
  return range<Dimensions>() + sycl::detail::automatic_size;
}

} // namespace ext::oneapi::experimental
} // namespace sycl

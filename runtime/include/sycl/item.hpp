// A work-item of a range kernel.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/internal.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  id<Dimensions> get_id() const noexcept { return index; }
  std::size_t get_id(int dimension) const noexcept { return index[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return index[dimension]; }
  range<Dimensions> get_range() const noexcept { return size; }
  std::size_t get_range(int dimension) const noexcept { return size[dimension]; }

  template <bool Has = WithOffset, std::enable_if_t<Has, int> = 0>
  id<Dimensions> get_offset() const noexcept {
    return offset;
  }

  std::size_t get_linear_id() const noexcept {
    return detail::linearize(index, size) - detail::linearize(offset, size);
  }

  operator detail::only_if<!WithOffset, item<Dimensions, true>, 1>() const noexcept {
    return detail::impl::make<item<Dimensions, true>>(index, size);
  }
  operator detail::only_if<Dimensions == 1, std::size_t>() const noexcept { return index[0]; }

  friend bool operator==(const item &a, const item &b) noexcept {
    return a.index == b.index && a.size == b.size && a.offset == b.offset;
  }
  friend bool operator!=(const item &a, const item &b) noexcept { return !(a == b); }

private:
  friend detail::impl;
  item(detail::internal, id<Dimensions> position, range<Dimensions> extent,
       id<Dimensions> first = {})
      : index(position), size(extent), offset(first) {}

  id<Dimensions> index;
  range<Dimensions> size;
  id<Dimensions> offset;
};

namespace detail {

/// An id or range read from a builtin that takes an axis.
template <typename Index, auto Builtin> Index from_axes() noexcept {
  if constexpr (Index::dimensions == 1)
    return {Builtin(0)};
  else if constexpr (Index::dimensions == 2)
    return {Builtin(1), Builtin(0)};
  else
    return {Builtin(2), Builtin(1), Builtin(0)};
}

} // namespace detail
} // namespace sycl

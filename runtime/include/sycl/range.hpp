// Sizes and positions in an index space: range, id and nd_range.
#pragma once

#include <sycl/detail/index_array.hpp>

namespace sycl {

template <int Dimensions> class range : public detail::index_array<range<Dimensions>, Dimensions> {
public:
  constexpr range() noexcept = default;
  constexpr range(detail::only_if<Dimensions == 1, std::size_t> dim0) noexcept {
    this->elements[0] = dim0;
  }
  constexpr range(detail::only_if<Dimensions == 2, std::size_t> dim0, std::size_t dim1) noexcept {
    this->elements[0] = dim0;
    this->elements[1] = dim1;
  }
  constexpr range(detail::only_if<Dimensions == 3, std::size_t> dim0, std::size_t dim1,
                  std::size_t dim2) noexcept {
    this->elements[0] = dim0;
    this->elements[1] = dim1;
    this->elements[2] = dim2;
  }

  constexpr std::size_t size() const noexcept {
    std::size_t product = this->elements[0];
    if constexpr (Dimensions > 1)
      product *= this->elements[1];
    if constexpr (Dimensions > 2)
      product *= this->elements[2];
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

template <int Dimensions> class id : public detail::index_array<id<Dimensions>, Dimensions> {
public:
  constexpr id() noexcept = default;
  constexpr id(detail::only_if<Dimensions == 1, std::size_t> dim0) noexcept {
    this->elements[0] = dim0;
  }
  constexpr id(detail::only_if<Dimensions == 2, std::size_t> dim0, std::size_t dim1) noexcept {
    this->elements[0] = dim0;
    this->elements[1] = dim1;
  }
  constexpr id(detail::only_if<Dimensions == 3, std::size_t> dim0, std::size_t dim1,
               std::size_t dim2) noexcept {
    this->elements[0] = dim0;
    this->elements[1] = dim1;
    this->elements[2] = dim2;
  }
  constexpr id(const range<Dimensions> &size) noexcept {
    for (int i = 0; i < Dimensions; ++i)
      this->elements[i] = size[i];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &position) noexcept : id(position.get_id()) {}

  constexpr operator detail::only_if<Dimensions == 1, std::size_t>() const noexcept {
    return this->elements[0];
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

template <int Dimensions> class nd_range {
public:
  static constexpr int dimensions = Dimensions;

  constexpr nd_range() noexcept = default;
  constexpr nd_range(range<Dimensions> global_size, range<Dimensions> local_size,
                     id<Dimensions> first = {}) noexcept
      : global(global_size), local(local_size), offset(first) {}

  constexpr range<Dimensions> get_global_range() const noexcept { return global; }
  constexpr range<Dimensions> get_local_range() const noexcept { return local; }
  constexpr range<Dimensions> get_group_range() const noexcept { return global / local; }
  constexpr id<Dimensions> get_offset() const noexcept { return offset; }

  friend constexpr bool operator==(const nd_range &a, const nd_range &b) noexcept {
    return a.global == b.global && a.local == b.local && a.offset == b.offset;
  }
  friend constexpr bool operator!=(const nd_range &a, const nd_range &b) noexcept {
    return !(a == b);
  }

private:
  range<Dimensions> global, local;
  id<Dimensions> offset;
};

namespace detail {

/// The row-major position of `index`.
template <int D>
constexpr std::size_t linearize(const id<D> &index, const range<D> &size) noexcept {
  std::size_t linear = index[0];
  if constexpr (D > 1)
    linear = linear * size[1] + index[1];
  if constexpr (D > 2)
    linear = linear * size[2] + index[2];
  return linear;
}

template <int D> constexpr id<D> delinearize(std::size_t linear, const range<D> &size) noexcept {
  if constexpr (D == 1)
    return {linear};
  else if constexpr (D == 2)
    return {linear / size[1], linear % size[1]};
  else
    return {linear / size[2] / size[1], linear / size[2] % size[1], linear % size[2]};
}

template <int D> constexpr range<D> to_range(const std::size_t (&sizes)[D]) noexcept {
  range<D> result;
  for (int i = 0; i < D; ++i)
    result[i] = sizes[i];
  return result;
}

/// Copies SYCL's dimensions, slowest first, to the runtime's axes, fastest first.
template <typename Index> void to_axes(const Index &index, std::size_t (&axes)[3]) noexcept {
  for (int axis = 0; axis < Index::dimensions; ++axis)
    axes[axis] = index[Index::dimensions - 1 - axis];
}

} // namespace detail
} // namespace sycl

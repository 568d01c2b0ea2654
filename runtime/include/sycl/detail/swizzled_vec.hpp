// The view of a vec that a swizzle returns.
#pragma once

#include <sycl/detail/shape.hpp>
#include <sycl/detail/vec_interface.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl::detail {

/// Stands for the fourth element of a view of three. Writes to it are dropped.
inline constexpr int undefined_element = -1;

template <int... Indexes> constexpr bool are_distinct() {
  return (0 + ... + (1 << (Indexes + 1))) == (0 | ... | (1 << (Indexes + 1)));
}

/// The elements `Indexes` of a vec, which must outlive the view. T is const in a read-only view.
template <typename T, int... Indexes>
class swizzled_vec : public vec_interface<swizzled_vec<T, Indexes...>, std::remove_const_t<T>,
                                          sizeof...(Indexes)> {
  static constexpr int count = sizeof...(Indexes);
  static constexpr bool writable = !std::is_const_v<T> && are_distinct<Indexes...>();
  using element = std::remove_const_t<T>;
  using value = vec<element, count>;
  struct never;

public:
  swizzled_vec(const swizzled_vec &) = delete;

  constexpr operator value() const {
    return value(data_[Indexes == undefined_element ? 0 : Indexes]...);
  }

  constexpr T &operator[](int index) const {
    const int position = position_of(index);
    return data_[position == undefined_element ? 0 : position];
  }

  /// Copies elements, not the view. A view that cannot be written has this operator deleted.
  constexpr const swizzled_vec &
  operator=(const std::conditional_t<writable, swizzled_vec, never> &rhs) const {
    return assign(rhs);
  }
  void operator=(const std::conditional_t<writable, never, swizzled_vec> &) const = delete;

  template <typename X, std::enable_if_t<writable && elementwise::pairs_with_v<value, X>, int> = 0>
  constexpr const swizzled_vec &operator=(const X &rhs) const {
    return assign(value(rhs));
  }

  template <bool Writable = writable, std::enable_if_t<Writable, int> = 0>
  void load(std::size_t offset, const element *ptr) const {
    value loaded;
    loaded.load(offset, ptr);
    assign(loaded);
  }
  template <access::address_space AddressSpace, access::decorated IsDecorated, typename U,
            std::enable_if_t<writable && std::is_same_v<const U, const T>, int> = 0>
  void load(std::size_t offset, multi_ptr<U, AddressSpace, IsDecorated> ptr) const {
    load(offset, ptr.get());
  }

private:
  template <typename, int> friend class sycl::vec;
  template <typename, int...> friend class swizzled_vec;
  template <typename, typename, int> friend class vec_interface;

  explicit constexpr swizzled_vec(T *data) : data_(data) {}

  /// A fold, not a table, so that a kernel needs no memory for it.
  static constexpr int position_of(int index) {
    int position = undefined_element, next = 0;
    ((position = next++ == index ? Indexes : position), ...);
    return position;
  }

  template <int... Chosen> constexpr auto view() const {
    return swizzled_vec<T, position_of(Chosen)...>(data_);
  }

  /// Takes a copy, since the source can be the vec that is being written.
  constexpr const swizzled_vec &assign(const value source) const {
    int next = 0;
    ((Indexes == undefined_element ? void() : void((*this)[next] = source[next]), ++next), ...);
    return *this;
  }

  T *data_;
};

} // namespace sycl::detail

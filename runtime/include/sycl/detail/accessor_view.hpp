// What all accessors share: element access, sizes and iterators.
#pragma once

#include <sycl/detail/accessor_iterator.hpp>
#include <sycl/detail/checks.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstdint>

namespace sycl::detail {

/// An accessor of no dimensions is laid out as one of one element.
template <int Dimensions> inline constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

/// How subscripts reach an element: by reference.
template <typename T> struct plain_elements {
  using result = T &;
  static T &at(T *element) { return *element; }
};

/// The same for access_mode::atomic.
template <typename T, access::address_space Space> struct atomic_elements {
  using result = atomic<T, Space>;
  static result at(T *element) { return result(multi_ptr<T, Space>(element)); }
};

template <typename T, access_mode Mode, access::address_space Space>
using elements_for =
    std::conditional_t<Mode == access_mode::atomic, atomic_elements<T, Space>, plain_elements<T>>;

/// What `acc[i]` gives while `Left` dimensions remain.
template <typename T, typename Elements, int Left> struct subscript {
  T *origin;
  std::size_t linear;
  std::size_t sizes[Left];

  decltype(auto) operator[](std::size_t index) const {
    if constexpr (Left == 1)
      return Elements::at(origin + (linear * sizes[0] + index));
    else
      return subscript<T, Elements, 1>{origin, linear * sizes[0] + index, {sizes[1]}};
  }
};

/// `Derived` befriends this and has:
///   T *origin() const;                 the first element of the accessed range
///   const range<> &accessed() const;   that range
///   const range<> &allocated() const;  the range of the array that holds it
///
/// With `WalksByPointer`, iterators are pointers. Those of a buffer's device accessor never are:
/// the Khronos suite names kernels by iterator type, and needs them to differ from a local one's.
template <typename Derived, typename T, int Dimensions, typename Elements, bool WalksByPointer>
class accessor_view : public by_reference<Derived> {
  static constexpr int Rank = rank<Dimensions>;
  using scalar = only_if<Dimensions == 0, typename Elements::result>;

  const Derived &derived() const { return static_cast<const Derived &>(*this); }

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = std::conditional_t<WalksByPointer, T *, accessor_iterator<T, Rank>>;
  using const_iterator =
      std::conditional_t<WalksByPointer, const T *, accessor_iterator<const T, Rank>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return derived().accessed().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  size_type get_count() const noexcept { return size(); }
  size_type get_size() const noexcept { return byte_size(); }
  bool empty() const noexcept { return size() == 0; }
  range<Rank> get_range() const { return derived().accessed(); }

  void swap(Derived &other) { std::swap(static_cast<Derived &>(*this), other); }

  operator scalar() const { return Elements::at(derived().origin()); }

  typename Elements::result operator[](only_if<(Dimensions > 0), id<Rank>> index) const {
    T *element = derived().origin() + linearize(index, derived().allocated());
    if constexpr (is_checked)
      element = checked_element(element, index, derived().accessed());
    return Elements::at(element);
  }

  template <typename Index,
            std::enable_if_t<(Dimensions > 0) && std::is_convertible_v<const Index &, std::size_t>,
                             int> = 0>
  decltype(auto) operator[](const Index &position) const {
    const auto index = static_cast<std::size_t>(position);
    [[maybe_unused]] T *const origin = derived().origin();
    [[maybe_unused]] const range<Rank> &whole = derived().allocated();
    if constexpr (is_checked)
      return checked_subscript<Derived, Rank>{derived()}[index];
    else if constexpr (Rank == 1)
      return Elements::at(origin + index);
    else if constexpr (Rank == 2)
      return subscript<T, Elements, 1>{origin, index, {whole[1]}};
    else
      return subscript<T, Elements, 2>{origin, index, {whole[1], whole[2]}};
  }

  iterator begin() const noexcept {
    if constexpr (WalksByPointer)
      return derived().origin();
    else
      return {derived().origin(), derived().accessed(), derived().allocated(), 0};
  }
  iterator end() const noexcept { return begin() + size(); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

protected:
  /// The parameter of `acc = value`.
  using assigned = only_if<Dimensions == 0 && !std::is_const_v<T>, T>;
};

} // namespace sycl::detail

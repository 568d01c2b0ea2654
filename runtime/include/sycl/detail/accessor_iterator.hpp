// Walks the elements of an accessor's range in row-major order.
#pragma once

#include <sycl/detail/standard.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

template <typename T, int Rank> class accessor_iterator {
  using self = accessor_iterator;

public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  accessor_iterator() = default;
  /// `box` elements from `corner`, in an array of size `array`.
  accessor_iterator(T *corner, range<Rank> box, range<Rank> array, difference_type at)
      : origin(corner), extent(box), whole(array), position(at) {}

  template <typename U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  accessor_iterator(const accessor_iterator<U, Rank> &other)
      : accessor_iterator(other.origin, other.extent, other.whole, other.position) {}

  reference operator*() const {
    return origin[Rank == 1 || extent == whole ? position
                                               : linearize(delinearize(position, extent), whole)];
  }
  pointer operator->() const { return __builtin_addressof(**this); }
  reference operator[](difference_type n) const { return *(*this + n); }

  self &operator+=(difference_type n) {
    position += n;
    return *this;
  }
  self &operator-=(difference_type n) { return *this += -n; }
  self &operator++() { return *this += 1; }
  self &operator--() { return *this -= 1; }
  self operator++(int) { return (*this += 1) - 1; }
  self operator--(int) { return (*this -= 1) + 1; }

  friend self operator+(self it, difference_type n) { return it += n; }
  friend self operator+(difference_type n, self it) { return it += n; }
  friend self operator-(self it, difference_type n) { return it -= n; }
  friend difference_type operator-(const self &a, const self &b) { return a.position - b.position; }

  friend bool operator==(const self &a, const self &b) { return a.position == b.position; }
  friend bool operator!=(const self &a, const self &b) { return a.position != b.position; }
  friend bool operator<(const self &a, const self &b) { return a.position < b.position; }
  friend bool operator>(const self &a, const self &b) { return a.position > b.position; }
  friend bool operator<=(const self &a, const self &b) { return a.position <= b.position; }
  friend bool operator>=(const self &a, const self &b) { return a.position >= b.position; }

private:
  template <typename, int> friend class accessor_iterator;

  T *origin = nullptr;
  range<Rank> extent, whole;
  difference_type position = 0;
};

} // namespace sycl::detail

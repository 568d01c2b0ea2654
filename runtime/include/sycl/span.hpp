// std::span, for C++17.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <typename ElementType, std::size_t Extent = dynamic_extent> class span;

namespace detail {

/// The number of elements that the type `Range` fixes, if any.
template <typename Range> inline constexpr std::size_t extent_v = dynamic_extent;
template <typename T, std::size_t N> inline constexpr std::size_t extent_v<T[N]> = N;
template <typename T, std::size_t N> inline constexpr std::size_t extent_v<std::array<T, N>> = N;
template <typename T, std::size_t N> inline constexpr std::size_t extent_v<span<T, N>> = N;

template <typename Range>
inline constexpr std::size_t range_extent_v =
    extent_v<std::remove_cv_t<std::remove_reference_t<Range>>>;

template <typename Range> inline constexpr bool is_span_v = false;
template <typename T, std::size_t N> inline constexpr bool is_span_v<span<T, N>> = true;

template <typename Range>
using range_element_t = std::remove_pointer_t<decltype(void(std::size(std::declval<Range &>())),
                                                       std::data(std::declval<Range &>()))>;

template <typename Iterator>
using pointee_t = std::remove_reference_t<decltype(*std::declval<Iterator &>())>;

template <typename Iterator> constexpr auto *to_address(const Iterator &position) {
  if constexpr (std::is_pointer_v<Iterator>)
    return position;
  else
    return position.operator->();
}

/// Takes no room when the extent is static.
template <std::size_t Extent> struct span_size {
  constexpr span_size(std::size_t) noexcept {}
  constexpr std::size_t size() const noexcept { return Extent; }
};
template <> struct span_size<dynamic_extent> {
  constexpr span_size(std::size_t count) noexcept : count_(count) {}
  constexpr std::size_t size() const noexcept { return count_; }

private:
  std::size_t count_;
};

} // namespace detail

/// A view of contiguous elements, which it does not own.
template <typename ElementType, std::size_t Extent> class span : detail::span_size<Extent> {
  using size_base = detail::span_size<Extent>;

  template <typename From>
  static constexpr bool views = std::is_convertible_v<From (*)[], ElementType (*)[]>;

  /// A temporary that owns its elements can be viewed only as const.
  template <typename Range>
  using if_range =
      std::enable_if_t<views<detail::range_element_t<Range>> &&
                       (std::is_lvalue_reference_v<Range> || std::is_const_v<ElementType> ||
                        detail::is_span_v<std::remove_cv_t<Range>>)>;

  template <typename Range>
  static constexpr bool size_fits =
      Extent == dynamic_extent || Extent == detail::range_extent_v<Range>;

public:
  using element_type = ElementType;
  using value_type = std::remove_cv_t<ElementType>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = ElementType *;
  using const_pointer = const ElementType *;
  using reference = ElementType &;
  using const_reference = const ElementType &;
  using iterator = pointer;
  using reverse_iterator = std::reverse_iterator<iterator>;

  static constexpr size_type extent = Extent;

  template <size_type N = Extent, std::enable_if_t<N == 0 || N == dynamic_extent, int> = 0>
  constexpr span() noexcept : size_base(0), data_(nullptr) {}

  constexpr span(pointer first, size_type count) : size_base(count), data_(first) {}

  template <typename It, std::enable_if_t<views<detail::pointee_t<It>>, int> = 0>
  constexpr span(It first, size_type count) : span(pointer(detail::to_address(first)), count) {}

  template <typename It, typename End,
            std::enable_if_t<views<detail::pointee_t<It>> && !std::is_convertible_v<End, size_type>,
                             int> = 0>
  constexpr span(It first, End last) : span(first, static_cast<size_type>(last - first)) {}

  template <typename Range, typename = if_range<Range>, std::enable_if_t<size_fits<Range>, int> = 0>
  constexpr span(Range &&range) : span(std::data(range), std::size(range)) {}

  template <typename Range, typename = if_range<Range>,
            std::enable_if_t<!size_fits<Range> && detail::range_extent_v<Range> == dynamic_extent,
                             int> = 0>
  explicit constexpr span(Range &&range) : span(std::data(range), std::size(range)) {}

  template <size_type Count> constexpr span<ElementType, Count> first() const {
    return subspan<0, Count>();
  }
  template <size_type Count> constexpr span<ElementType, Count> last() const {
    static_assert(Count <= Extent, "the span has too few elements");
    return {end() - Count, Count};
  }
  template <size_type Offset, size_type Count = dynamic_extent> constexpr auto subspan() const {
    static_assert(Offset <= Extent && (Count == dynamic_extent || Count <= Extent - Offset),
                  "the span has too few elements");
    constexpr size_type rest = Extent == dynamic_extent ? dynamic_extent : Extent - Offset;
    return span<ElementType, (Count == dynamic_extent ? rest : Count)>(subspan(Offset, Count));
  }

  constexpr span<ElementType> first(size_type count) const { return {data_, count}; }
  constexpr span<ElementType> last(size_type count) const { return {end() - count, count}; }
  constexpr span<ElementType> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  using size_base::size;
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(ElementType); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }
  constexpr pointer data() const noexcept { return data_; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

private:
  pointer data_;
};

template <typename It, typename EndOrSize> span(It, EndOrSize) -> span<detail::pointee_t<It>>;
template <typename Range>
span(Range &&) -> span<detail::range_element_t<Range>, detail::range_extent_v<Range>>;

template <typename T, std::size_t N>
span<const std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_bytes(span<T, N> view) noexcept {
  return {reinterpret_cast<const std::byte *>(view.data()), view.size_bytes()};
}

template <typename T, std::size_t N, std::enable_if_t<!std::is_const_v<T>, int> = 0>
span<std::byte, N == dynamic_extent ? N : N * sizeof(T)>
as_writable_bytes(span<T, N> view) noexcept {
  return {reinterpret_cast<std::byte *>(view.data()), view.size_bytes()};
}

} // namespace sycl

// The members that a vec and its swizzles share.
#pragma once

#include <sycl/access.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/elementwise_operators.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/detail/shape.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sycl {

template <typename, access::address_space, access::decorated> class multi_ptr;

namespace detail {

constexpr bool is_vec_size(std::size_t n) {
  return n == 1 || n == 2 || n == 3 || n == 4 || n == 8 || n == 16;
}

/// `Derived` has N elements of type T. It supplies operator[], and `view<Indexes...>()`, which
/// swizzles and accepts the undefined fourth element of three.
template <typename Derived, typename T, int N>
class vec_interface : public elementwise::operand<Derived> {
  template <int... Indexes>
  using if_swizzle =
      std::enable_if_t<is_vec_size(sizeof...(Indexes)) && ((Indexes >= 0 && Indexes < N) && ...),
                       int>;

public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  constexpr std::size_t get_count() const { return size(); }
  constexpr std::size_t get_size() const { return byte_size(); }

  constexpr operator std::conditional_t<N == 1, T, not_a_scalar>() const { return self()[0]; }

  template <typename U, int Count = N, std::enable_if_t<Count == 1, int> = 0,
            std::enable_if_t<!std::is_same_v<U, T> && std::is_void_v<shape_t<U>>, int> = 0,
            typename = decltype(static_cast<U>(std::declval<T>()))>
  explicit constexpr operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <typename ConvertT, rounding_mode RoundingMode = rounding_mode::automatic>
  vec<ConvertT, N> convert() const {
    vec<ConvertT, N> result{};
    FALX_FOR_EACH_ELEMENT(i, N)
      result[i] = detail::convert<ConvertT, RoundingMode>(self()[i]);
    return result;
  }

  template <typename AsT> constexpr AsT as() const {
    return sycl::bit_cast<AsT, vec<T, N>>(self());
  }

  void store(std::size_t offset, T *ptr) const {
    const vec<T, N> value = self();
    FALX_FOR_EACH_ELEMENT(i, N)
      ptr[offset * N + i] = value[i];
  }
  template <access::address_space AddressSpace, access::decorated IsDecorated>
  void store(std::size_t offset, multi_ptr<T, AddressSpace, IsDecorated> ptr) const {
    store(offset, ptr.get());
  }

  // Each member comes in a pair, whose const one gives a vec's elements as const.
#define FALX_MEMBER(name, ...)                                                                     \
  constexpr decltype(auto) name() { return __VA_ARGS__; }                                          \
  constexpr decltype(auto) name() const { return __VA_ARGS__; }

  template <int... Indexes, if_swizzle<Indexes...> = 0> constexpr auto swizzle() {
    return self().template view<Indexes...>();
  }
  template <int... Indexes, if_swizzle<Indexes...> = 0> constexpr auto swizzle() const {
    return self().template view<Indexes...>();
  }

  FALX_MEMBER(lo, half_of<0, 1>(self(), half_indexes()))
  FALX_MEMBER(hi, half_of<(N + 1) / 2, 1>(self(), half_indexes()))
  FALX_MEMBER(even, half_of<0, 2>(self(), half_indexes()))
  FALX_MEMBER(odd, half_of<1, 2>(self(), half_indexes()))

#define FALX_ELEMENTS(first, available, a, b, c, d)                                                \
  FALX_MEMBER(a, element<first, available>(self()))                                                \
  FALX_MEMBER(b, element<first + 1, available>(self()))                                            \
  FALX_MEMBER(c, element<first + 2, available>(self()))                                            \
  FALX_MEMBER(d, element<first + 3, available>(self()))
  FALX_ELEMENTS(0, N <= 4, x, y, z, w)
  FALX_ELEMENTS(0, N == 4, r, g, b, a)
  FALX_ELEMENTS(0, true, s0, s1, s2, s3)
  FALX_ELEMENTS(4, true, s4, s5, s6, s7)
  FALX_ELEMENTS(8, true, s8, s9, sA, sB)
  FALX_ELEMENTS(12, true, sC, sD, sE, sF)
#undef FALX_ELEMENTS

#ifdef SYCL_SIMPLE_SWIZZLES
#include <sycl/detail/simple_swizzles.inc>
#endif
#undef FALX_MEMBER

private:
  using half_indexes = std::make_integer_sequence<int, (N + 1) / 2>;

  constexpr Derived &self() { return static_cast<Derived &>(*this); }
  constexpr const Derived &self() const { return static_cast<const Derived &>(*this); }

  template <int Index, bool Available, typename Self> static constexpr auto &element(Self &self) {
    static_assert(Available && Index < N, "a vec of this size has no element of this name");
    return self[Index];
  }

  template <int First, int Stride, typename Self, int... Indexes>
  static constexpr auto half_of(Self &self, std::integer_sequence<int, Indexes...>) {
    static_assert(N > 1, "a vec of one element has no halves");
    return self.template view<(First + Stride * Indexes)...>();
  }
};

} // namespace detail
} // namespace sycl

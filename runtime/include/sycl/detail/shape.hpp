// What vec, swizzles and marray have in common, so that operators and built-in functions are each
// written once.
//
// The shape of a vec or marray is its own type, that of a swizzle is the vec it stands for, and
// every other type's is void.
#pragma once

#include <sycl/half.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#ifdef __SYCL_DEVICE_ONLY__
#define FALX_UNROLL_ELEMENTS _Pragma("unroll 16")
#else
#define FALX_UNROLL_ELEMENTS
#endif

/// Loops over `count` elements. In a kernel, unrolling is what keeps them in registers.
#define FALX_FOR_EACH_ELEMENT(index, count)                                                        \
  FALX_UNROLL_ELEMENTS for (std::size_t index = 0; index < std::size_t(count); ++index)

namespace sycl {

template <typename DataT, int NumElements> class vec;
template <typename DataT, std::size_t NumElements> class marray;

namespace detail {

template <typename T, int... Indexes> class swizzled_vec;

// Overloads, so that a derived class has the shape of its base.
template <typename T, int N> vec<T, N> shape_of(const vec<T, N> *);
template <typename T, std::size_t N> marray<T, N> shape_of(const marray<T, N> *);
void shape_of(...);

template <typename X> struct shape {
  using type = decltype(detail::shape_of(static_cast<X *>(nullptr)));
  using value = std::conditional_t<std::is_void_v<type>, X, type>;
};
template <typename T, int... Indexes> struct shape<swizzled_vec<T, Indexes...>> {
  using type = vec<std::remove_const_t<T>, sizeof...(Indexes)>;
  using value = type;
};
template <typename X> using shape_t = typename shape<X>::type;

template <std::size_t Bytes> struct signed_of_size {
  using type = std::int64_t;
};
template <> struct signed_of_size<4> {
  using type = std::int32_t;
};
template <> struct signed_of_size<2> {
  using type = std::int16_t;
};
template <> struct signed_of_size<1> {
  using type = std::int8_t;
};
template <std::size_t Bytes> using signed_of_size_t = typename signed_of_size<Bytes>::type;

/// The unsigned integer that can hold the bits of a T.
template <typename T> using bits_t = std::make_unsigned_t<signed_of_size_t<sizeof(T)>>;

/// Describes a scalar, vec or marray. `truth` is the element type of a comparison's result.
template <typename T> struct layout {
  using element = T;
  using truth = bool;
  template <typename U> using rebind = U;
  static constexpr std::size_t count = 1;
  static constexpr bool is_scalar = true, is_vec = false;
};
template <typename T, int N> struct layout<vec<T, N>> {
  using element = T;
  using truth = signed_of_size_t<sizeof(T)>;
  template <typename U> using rebind = vec<U, N>;
  static constexpr std::size_t count = N;
  static constexpr bool is_scalar = false, is_vec = true;
};
template <typename T, std::size_t N> struct layout<marray<T, N>> {
  using element = T;
  using truth = bool;
  template <typename U> using rebind = marray<U, N>;
  static constexpr std::size_t count = N;
  static constexpr bool is_scalar = false, is_vec = false;
};

template <typename S> using element_t = typename layout<S>::element;
template <typename S, typename U> using rebind_t = typename layout<S>::template rebind<U>;
template <typename S> using mask_t = rebind_t<S, typename layout<S>::truth>;

/// X itself, or the vec that a swizzle stands for.
template <typename X> using value_t = typename shape<X>::value;

/// How many elements an X gives to the constructor of the vec or marray S. An unsuitable X gives
/// too many.
template <typename S, typename X>
inline constexpr std::size_t part_count_v =
    std::is_same_v<shape_t<X>, void> || !std::is_same_v<element_t<shape_t<X>>, element_t<S>> ||
            layout<shape_t<X>>::is_vec != layout<S>::is_vec
        ? (std::is_convertible_v<const X &, element_t<S>> ? 1 : layout<S>::count + 1)
        : layout<shape_t<X>>::count;

template <typename S, typename... X>
inline constexpr bool parts_fill_v = (part_count_v<S, X> + ...) == layout<S>::count;

/// Copies one constructor argument to `out`, and returns the next free element.
template <typename T, typename X> constexpr T *append(T *out, const X &part) {
  if constexpr (std::is_same_v<element_t<shape_t<X>>, T>) {
    FALX_FOR_EACH_ELEMENT(i, X::size())
      out[i] = part[i];
    return out + X::size();
  } else {
    *out = static_cast<T>(part);
    return out + 1;
  }
}

/// What a vec or marray of several elements converts to, in place of its element type. The
/// conversion cannot be a constrained template, which would not chain with standard conversions.
class not_a_scalar {
  not_a_scalar() = default;
};

/// Whether a kernel computes with S as one LLVM vector. GPUs take halves two at a time, but LLVM
/// does not pair up halves that it has unpacked from the integer in which a small class is passed.
template <typename S> inline constexpr bool is_packed_v = false;
#ifdef __SYCL_DEVICE_ONLY__
template <int N> inline constexpr bool is_packed_v<vec<half, N>> = N % 2 == 0;
#endif

template <typename S> constexpr auto pack(const S &x) {
  typedef _Float16 packed __attribute__((vector_size(sizeof(S))));
  return __builtin_bit_cast(packed, x);
}

/// `function` of the scalars `x`, or of each of their elements in turn.
template <typename Result, typename Function, typename... X>
constexpr Result map(Function function, const X &...x) {
  if constexpr (layout<Result>::is_scalar) {
    return static_cast<Result>(function(x...));
  } else {
    Result result{};
    FALX_FOR_EACH_ELEMENT(i, Result::size())
      result[i] = static_cast<element_t<Result>>(function(x[i]...));
    return result;
  }
}

} // namespace detail
} // namespace sycl

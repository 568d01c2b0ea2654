// Short vectors, laid out as OpenCL's are.
#pragma once

#include <sycl/detail/shape.hpp>
#include <sycl/detail/swizzled_vec.hpp>
#include <sycl/detail/vec_interface.hpp>
#include <sycl/half.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

/// The elements are a plain array, not an LLVM vector. The CPU device puts work-items in SIMD
/// lanes, which needs scalar code, and the GPU targets merge aligned accesses by themselves.
template <typename DataT, int NumElements>
class vec : public detail::vec_interface<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(detail::is_vec_size(NumElements), "a vec has 1, 2, 3, 4, 8 or 16 elements");
  static_assert((std::is_integral_v<DataT> || detail::is_floating_v<DataT> ||
                 std::is_same_v<DataT, std::byte>) &&
                    std::is_same_v<DataT, std::remove_cv_t<DataT>>,
                "the elements of a vec are unqualified integers, bytes, halves, floats or doubles");

  static constexpr int stored = NumElements == 3 ? 4 : NumElements;
  static constexpr std::size_t alignment =
      sizeof(DataT) * stored < 64 ? sizeof(DataT) * stored : 64;

public:
  vec() = default;

  template <int N = NumElements, std::enable_if_t<(N > 1), int> = 0>
  explicit constexpr vec(const DataT &arg) : data_{} {
    FALX_FOR_EACH_ELEMENT(i, NumElements)
      data_[i] = arg;
  }

  template <int N = NumElements, std::enable_if_t<N == 1, int> = 0>
  constexpr vec(const DataT &arg) : data_{arg} {}

  /// Lets `vec<float, 1>{n}` narrow, as the braces of a longer vec do.
  template <typename T, std::enable_if_t<NumElements == 1 && std::is_arithmetic_v<T> &&
                                             std::is_convertible_v<T, DataT>,
                                         int> = 0>
  constexpr vec(const T &arg) : data_{static_cast<DataT>(arg)} {}

  /// Settles the choice between a one-element swizzle's conversions to DataT and to vec.
  template <typename T, int Index,
            std::enable_if_t<NumElements == 1 && std::is_same_v<const T, const DataT>, int> = 0>
  explicit constexpr vec(const detail::swizzled_vec<T, Index> &arg) : data_{arg[0]} {}

  template <typename Arg, typename... ArgTN, std::enable_if_t<(sizeof...(ArgTN) > 0), int> = 0,
            std::enable_if_t<detail::parts_fill_v<vec, Arg, ArgTN...>, int> = 0>
  constexpr vec(const Arg &arg, const ArgTN &...args) : data_{} {
    DataT *next = detail::append(data_, arg);
    ((next = detail::append(next, args)), ...);
  }

  template <typename T, std::enable_if_t<std::is_convertible_v<const T &, DataT>, int> = 0>
  constexpr vec &operator=(const T &rhs) {
    return *this = vec(static_cast<DataT>(rhs));
  }

  constexpr DataT &operator[](int index) { return data_[index]; }
  constexpr const DataT &operator[](int index) const { return data_[index]; }

  void load(std::size_t offset, const DataT *ptr) {
    FALX_FOR_EACH_ELEMENT(i, NumElements)
      data_[i] = ptr[offset * NumElements + i];
  }
  template <access::address_space AddressSpace, access::decorated IsDecorated, typename T,
            std::enable_if_t<std::is_same_v<const T, const DataT>, int> = 0>
  void load(std::size_t offset, multi_ptr<T, AddressSpace, IsDecorated> ptr) {
    load(offset, ptr.get());
  }

private:
  friend detail::vec_interface<vec, DataT, NumElements>;

  template <int... Indexes> constexpr auto view() {
    return detail::swizzled_vec<DataT, Indexes...>(data_);
  }
  template <int... Indexes> constexpr auto view() const {
    return detail::swizzled_vec<const DataT, Indexes...>(data_);
  }

  alignas(alignment) DataT data_[stored];
};

template <typename T, typename... U, std::enable_if_t<(std::is_same_v<T, U> && ...), int> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;

#define FALX_VEC_SIZES(name, type)                                                                 \
  using name##2 = vec<type, 2>;                                                                    \
  using name##3 = vec<type, 3>;                                                                    \
  using name##4 = vec<type, 4>;                                                                    \
  using name##8 = vec<type, 8>;                                                                    \
  using name##16 = vec<type, 16>;

// The names that start with cl_, and the last three families, are those of SYCL 1.2.1.
#define FALX_VEC_ALIASES(name, type) FALX_VEC_SIZES(name, type) FALX_VEC_SIZES(cl_##name, type)
FALX_VEC_ALIASES(char, std::int8_t)
FALX_VEC_ALIASES(uchar, std::uint8_t)
FALX_VEC_ALIASES(short, std::int16_t)
FALX_VEC_ALIASES(ushort, std::uint16_t)
FALX_VEC_ALIASES(int, std::int32_t)
FALX_VEC_ALIASES(uint, std::uint32_t)
FALX_VEC_ALIASES(long, std::int64_t)
FALX_VEC_ALIASES(ulong, std::uint64_t)
FALX_VEC_ALIASES(half, half)
FALX_VEC_ALIASES(float, float)
FALX_VEC_ALIASES(double, double)
FALX_VEC_SIZES(schar, signed char)
FALX_VEC_SIZES(longlong, long long)
FALX_VEC_SIZES(ulonglong, unsigned long long)
#undef FALX_VEC_ALIASES
#undef FALX_VEC_SIZES

} // namespace sycl

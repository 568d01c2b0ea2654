// A fixed-size array with element-wise operators, laid out as std::array is.
#pragma once

#include <sycl/detail/elementwise_operators.hpp>
#include <sycl/detail/shape.hpp>
#include <sycl/half.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {

template <typename DataT, std::size_t NumElements>
class marray : public detail::elementwise::operand<marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "an marray needs at least one element");

public:
  using value_type = DataT;
  using reference = DataT &;
  using const_reference = const DataT &;
  using iterator = DataT *;
  using const_iterator = const DataT *;

  constexpr marray() : data_{} {}

  template <std::size_t N = NumElements, std::enable_if_t<(N > 1), int> = 0>
  explicit constexpr marray(const DataT &arg) : data_{} {
    *this = arg;
  }

  template <std::size_t N = NumElements, std::enable_if_t<N == 1, int> = 0>
  constexpr marray(const DataT &arg) : data_{arg} {}

  template <typename Arg, typename... ArgTN, std::enable_if_t<(sizeof...(ArgTN) > 0), int> = 0,
            std::enable_if_t<detail::parts_fill_v<marray, Arg, ArgTN...>, int> = 0>
  constexpr marray(const Arg &arg, const ArgTN &...args) : data_{} {
    DataT *next = detail::append(data_, arg);
    ((next = detail::append(next, args)), ...);
  }

  template <typename T, std::enable_if_t<std::is_convertible_v<const T &, DataT>, int> = 0>
  constexpr marray &operator=(const T &rhs) {
    const DataT value = static_cast<DataT>(rhs);
    FALX_FOR_EACH_ELEMENT(i, NumElements)
      data_[i] = value;
    return *this;
  }

  constexpr operator std::conditional_t<NumElements == 1, DataT, detail::not_a_scalar>() const {
    return data_[0];
  }

  static constexpr std::size_t size() noexcept { return NumElements; }

  constexpr reference operator[](std::size_t index) { return data_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return data_[index]; }

  constexpr iterator begin() { return data_; }
  constexpr const_iterator begin() const { return data_; }
  constexpr iterator end() { return data_ + NumElements; }
  constexpr const_iterator end() const { return data_ + NumElements; }

private:
  DataT data_[NumElements];
};

template <typename T, typename... U, std::enable_if_t<(std::is_same_v<T, U> && ...), int> = 0>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

#define FALX_MARRAY_ALIASES(name, type)                                                            \
  using name##2 = marray<type, 2>;                                                                 \
  using name##3 = marray<type, 3>;                                                                 \
  using name##4 = marray<type, 4>;                                                                 \
  using name##8 = marray<type, 8>;                                                                 \
  using name##16 = marray<type, 16>;
FALX_MARRAY_ALIASES(mbool, bool)
FALX_MARRAY_ALIASES(mchar, std::int8_t)
FALX_MARRAY_ALIASES(muchar, std::uint8_t)
FALX_MARRAY_ALIASES(mshort, std::int16_t)
FALX_MARRAY_ALIASES(mushort, std::uint16_t)
FALX_MARRAY_ALIASES(mint, std::int32_t)
FALX_MARRAY_ALIASES(muint, std::uint32_t)
FALX_MARRAY_ALIASES(mlong, std::int64_t)
FALX_MARRAY_ALIASES(mulong, std::uint64_t)
FALX_MARRAY_ALIASES(mhalf, half)
FALX_MARRAY_ALIASES(mfloat, float)
FALX_MARRAY_ALIASES(mdouble, double)
#undef FALX_MARRAY_ALIASES

} // namespace sycl

// sycl_ext_oneapi_matrix: a small matrix that a sub-group holds, and the operations on it.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/matrix_kind.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/sub_group.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl::ext::oneapi::experimental::matrix {

using use = sycl::detail::matrix_use;
using matrix_type = sycl::detail::matrix_element;
enum class layout { row_major, col_major, dynamic };

namespace precision {
class tf32;
} // namespace precision

} // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::detail {

template <typename T> constexpr matrix_element matrix_element_of() {
  if constexpr (std::is_same_v<T, ext::oneapi::experimental::matrix::precision::tf32>) {
    return matrix_element::tf32;
  } else if constexpr (std::is_same_v<T, ext::oneapi::bfloat16>) {
    return matrix_element::bf16;
  } else if constexpr (std::is_same_v<T, half>) {
    return matrix_element::fp16;
  } else if constexpr (std::is_same_v<T, float>) {
    return matrix_element::fp32;
  } else if constexpr (std::is_same_v<T, double>) {
    return matrix_element::fp64;
  } else {
    static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                  "the elements of a joint_matrix must be integers, half, bfloat16, "
                  "precision::tf32, float or double");
    const auto narrowest = std::is_signed_v<T> ? matrix_element::sint8 : matrix_element::uint8;
    return matrix_element(unsigned(narrowest) + __builtin_ctz(sizeof(T)));
  }
}

/// The type that an element has in memory.
template <typename T>
using matrix_storage = std::conditional_t<matrix_element_of<T>() == matrix_element::tf32, float, T>;

template <typename T, typename Stored>
using if_matrix_storage = std::enable_if_t<std::is_same_v<matrix_storage<T>, Stored>>;

/// Whether joint_matrix_mad takes these types of element.
template <typename Ta, typename Tb, typename Tc, typename Td> constexpr bool can_multiply() {
  if constexpr (std::is_integral_v<Ta> && std::is_integral_v<Tb>)
    return sizeof(Ta) == sizeof(Tb) && std::is_integral_v<Tc> && std::is_integral_v<Td>;
  else
    return std::is_same_v<Ta, Tb> && !std::is_integral_v<Tc> && !std::is_integral_v<Td>;
}

/// One work-item's share of a matrix. Only the target knows which elements those are.
template <typename Stored, unsigned Kind> struct matrix_fragment {
  static constexpr unsigned kind = Kind;
  Stored slots[matrix_kind::unpack(Kind).capacity()];

  static unsigned slots_in_use() { return FALX_DEVICE_OR(__falx_matrix_slots(Kind), 0); }

  /// Calls `visit` with each slot that has an element.
  template <typename Visitor> static void for_each_slot(Visitor visit) {
    for (unsigned slot = 0; slot < slots_in_use(); ++slot)
      if (FALX_DEVICE_OR(__falx_matrix_holds(Kind, slot), true))
        visit(slot);
  }

  template <bool ColumnMajor>
  void load([[maybe_unused]] const Stored *from, [[maybe_unused]] std::size_t stride) {
    FALX_DEVICE_OR(__falx_matrix_load(Kind, ColumnMajor, slots, from, stride), void());
  }

  template <bool ColumnMajor>
  void store([[maybe_unused]] Stored *to, [[maybe_unused]] std::size_t stride) const {
    FALX_DEVICE_OR(__falx_matrix_store(Kind, ColumnMajor, slots, to, stride), void());
  }

  template <typename Other, unsigned OtherKind>
  void assign([[maybe_unused]] const matrix_fragment<Other, OtherKind> &from) {
    FALX_DEVICE_OR(__falx_matrix_copy(Kind, OtherKind, slots, from.slots), void());
  }
};

template <typename T, typename PlacedAs, matrix_use Use, std::size_t Rows, std::size_t Cols,
          ext::oneapi::experimental::matrix::layout Layout>
using fragment_for =
    matrix_fragment<matrix_storage<T>,
                    matrix_kind{matrix_element_of<T>(), matrix_element_of<PlacedAs>(), Use,
                                Layout == ext::oneapi::experimental::matrix::layout::col_major,
                                Rows, Cols}
                        .pack()>;

struct matrix_access {
  template <typename Matrix> static auto &fragment(Matrix &matrix) { return matrix.fragment; }
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::matrix {

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout = layout::dynamic>
struct joint_matrix {
  static_assert(std::is_same_v<Group, sub_group>, "a joint_matrix's group must be sycl::sub_group");
  static_assert((Use == use::accumulator) == (Layout == layout::dynamic),
                "an A or a B needs layout::row_major or layout::col_major, and an accumulator "
                "needs layout::dynamic");
  static_assert(Rows >= 1 && Rows <= sycl::detail::max_matrix_side && Cols >= 1 &&
                    Cols <= sycl::detail::max_matrix_side,
                "a joint_matrix has 1 to 64 rows and columns; use an array of smaller ones");

private:
  friend sycl::detail::matrix_access;
  sycl::detail::fragment_for<T, T, Use, Rows, Cols, Layout> fragment;
};

template <typename Group, typename T, typename Stored, std::size_t Rows, std::size_t Cols,
          access::address_space Space, access::decorated IsDecorated>
sycl::detail::if_matrix_storage<T, std::remove_const_t<Stored>>
joint_matrix_load(Group, joint_matrix<Group, T, use::accumulator, Rows, Cols> &res,
                  multi_ptr<Stored, Space, IsDecorated> src, std::size_t stride, layout order) {
  auto &fragment = sycl::detail::matrix_access::fragment(res);
  if (order == layout::col_major)
    fragment.template load<true>(src.get(), stride);
  else
    fragment.template load<false>(src.get(), stride);
}

template <typename Group, typename T, typename Stored, std::size_t Rows, std::size_t Cols, use Use,
          layout Layout, access::address_space Space, access::decorated IsDecorated,
          std::enable_if_t<Layout != layout::dynamic, int> = 0>
sycl::detail::if_matrix_storage<T, std::remove_const_t<Stored>>
joint_matrix_load(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &res,
                  multi_ptr<Stored, Space, IsDecorated> src, std::size_t stride) {
  sycl::detail::matrix_access::fragment(res).template load<Layout == layout::col_major>(src.get(),
                                                                                        stride);
}

template <typename Group, typename T, typename Stored, std::size_t Rows, std::size_t Cols,
          access::address_space Space, access::decorated IsDecorated>
sycl::detail::if_matrix_storage<T, Stored>
joint_matrix_store(Group, const joint_matrix<Group, T, use::accumulator, Rows, Cols> &res,
                   multi_ptr<Stored, Space, IsDecorated> dest, std::size_t stride, layout order) {
  const auto &fragment = sycl::detail::matrix_access::fragment(res);
  if (order == layout::col_major)
    fragment.template store<true>(dest.get(), stride);
  else
    fragment.template store<false>(dest.get(), stride);
}

/// d = a b + c
template <typename Group, typename Ta, typename Tb, typename Tc, typename Td, std::size_t M,
          std::size_t K, std::size_t N, layout LayoutA, layout LayoutB>
void joint_matrix_mad(Group, joint_matrix<Group, Td, use::accumulator, M, N> &d,
                      const joint_matrix<Group, Ta, use::a, M, K, LayoutA> &a,
                      const joint_matrix<Group, Tb, use::b, K, N, LayoutB> &b,
                      const joint_matrix<Group, Tc, use::accumulator, M, N> &c) {
  static_assert(sycl::detail::can_multiply<Ta, Tb, Tc, Td>(),
                "A and B must have one type, apart from being signed or not, and C and D must hold "
                "integers if and only if they do; convert with joint_matrix_copy");
  using sycl::detail::matrix_access;
  [[maybe_unused]] auto &result = matrix_access::fragment(d);
  [[maybe_unused]] const auto &left = matrix_access::fragment(a);
  [[maybe_unused]] const auto &right = matrix_access::fragment(b);
  [[maybe_unused]] const auto &addend = matrix_access::fragment(c);
  FALX_DEVICE_OR(sycl::detail::__falx_matrix_mad(result.kind, left.kind, right.kind, addend.kind,
                                                 result.slots, left.slots, right.slots,
                                                 addend.slots),
                 void());
}

template <typename Group, typename T, std::size_t Rows, std::size_t Cols, use Use, layout Layout,
          typename Tv>
void joint_matrix_fill(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &m, Tv v) {
  auto &fragment = sycl::detail::matrix_access::fragment(m);
  const auto value = static_cast<sycl::detail::matrix_storage<T>>(v);
  for (unsigned slot = 0; slot < fragment.slots_in_use(); ++slot)
    fragment.slots[slot] = value;
}

template <typename Group, typename From, typename To, std::size_t Rows, std::size_t Cols, use Use1,
          use Use2, layout Layout1, layout Layout2>
void joint_matrix_copy(Group, const joint_matrix<Group, From, Use1, Rows, Cols, Layout1> &src,
                       joint_matrix<Group, To, Use2, Rows, Cols, Layout2> &dest) {
  using sycl::detail::matrix_access;
  matrix_access::fragment(dest).assign(matrix_access::fragment(src));
}

/// Calls `func` once for each element, in some work-item and in no set order.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename F>
void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &m, F &&func) {
  auto &fragment = sycl::detail::matrix_access::fragment(m);
  fragment.for_each_slot([&](unsigned slot) { func(fragment.slots[slot]); });
}

/// Calls `func` with the two elements at each row and column.
template <typename Group, typename T, typename U, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout, typename F>
void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &m0,
                        joint_matrix<Group, U, Use, Rows, Cols, Layout> &m1, F &&func) {
  auto &first = sycl::detail::matrix_access::fragment(m0);
  auto &second = sycl::detail::matrix_access::fragment(m1);
  if constexpr (std::is_same_v<T, U>) {
    first.for_each_slot([&](unsigned slot) { func(first.slots[slot], second.slots[slot]); });
  } else {
    sycl::detail::fragment_for<U, T, Use, Rows, Cols, Layout> beside;
    beside.assign(second);
    first.for_each_slot([&](unsigned slot) { func(first.slots[slot], beside.slots[slot]); });
    second.assign(beside);
  }
}

/// A hint, which changes nothing.
template <std::size_t Rows, std::size_t Cols, typename Group, typename T,
          typename Properties = empty_properties_t>
void joint_matrix_prefetch(Group, T *, std::size_t, layout, Properties = {}) {}

/// Rounds to ten bits of fraction, to nearest even.
inline float round_to_tf32(float elem) {
  const auto bits = __builtin_bit_cast(std::uint32_t, elem);
  const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  const std::uint32_t rounded = is_nan ? bits | 0x400000 : bits + 0xfff + (bits >> 13 & 1);
  return __builtin_bit_cast(float, rounded & 0xffffe000);
}

} // namespace sycl::ext::oneapi::experimental::matrix

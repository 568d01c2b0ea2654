// Reductions and scans over a group, of any type with any operation.
#pragma once

#include <sycl/detail/shape.hpp>
#include <sycl/group_functions.hpp>

namespace sycl::detail {

/// What `Operation` on a vec or marray T does to each element, if that can be told from its type.
template <typename Operation, typename T> struct on_elements {
  using type = Operation;
};
template <template <typename> class Kind, typename T> struct on_elements<Kind<T>, T> {
  using type = Kind<element_t<T>>;
};
template <typename Operation, typename T>
using on_elements_t = typename on_elements<Operation, T>::type;

/// Recognises std::complex and its likenesses without their headers.
template <typename T, typename = void> inline constexpr bool is_complex = false;
template <typename T>
inline constexpr bool
    is_complex<T, std::enable_if_t<std::is_same_v<decltype(T(0).imag()), typename T::value_type>>> =
        true;

/// The known identity, extended to vec, marray, complex numbers and the truth values of numbers.
/// Void if none.
template <typename Operation, typename T> constexpr auto neutral() {
  using element = element_t<T>;
  using operation = on_elements_t<Operation, T>;
  if constexpr (has_identity_v<operation, element>)
    return T(identity_of<operation, element>());
  else if constexpr (has_known_identity_v<Operation, T>) // a program's own specialization
    return T(known_identity_v<Operation, T>);
  else if constexpr (is_operation_v<plus, Operation, T> && is_complex<T>)
    return T(0);
  else if constexpr (is_operation_v<multiplies, Operation, T> && is_complex<T>)
    return T(1);
  else if constexpr (std::is_arithmetic_v<T> && is_operation_v<logical_and, Operation, T>)
    return T(1);
  else if constexpr (std::is_arithmetic_v<T> && is_operation_v<logical_or, Operation, T>)
    return T(0);
}

template <typename Operation, typename T>
inline constexpr bool has_neutral = !std::is_void_v<decltype(neutral<Operation, T>())>;

/// Scans each sub-group, then passes their totals round in turn. It keeps the operands' order and
/// needs no identity.
template <team Scope, collective Kind, typename T, typename Operation>
T combine_by_shuffles(T x, Operation operation, std::size_t items) {
  const sub_group lanes = impl::make<sub_group>();
  const unsigned lane = lanes.get_local_linear_id(), own = lanes.get_group_linear_id();
  const unsigned width = unsigned(lanes.get_max_local_range()[0]);
  for (unsigned step = 1; step < width; step *= 2) {
    const T below = shuffle_words(x, lane - step);
    if (lane >= step)
      x = operation(below, x);
  }
  if constexpr (Scope == team::sub_group && Kind == collective::reduce)
    return broadcast_words<Scope>(x, unsigned(items - 1));

  T scanned = x;
  if constexpr (Kind == collective::exclusive_scan)
    scanned = shuffle_words(x, lane - 1);
  if constexpr (Scope == team::sub_group)
    return scanned;

  T carried = x;
  for (unsigned each = 0; each < lanes.get_group_linear_range(); ++each) {
    const unsigned end = (each + 1) * width < items ? (each + 1) * width : unsigned(items);
    const T total = broadcast_words<Scope>(x, end - 1);
    if (Kind == collective::reduce || each < own)
      carried = each == 0 ? total : T(operation(carried, total));
  }
  if (Kind == collective::reduce || (Kind == collective::exclusive_scan && lane == 0))
    return carried;
  return own == 0 ? scanned : T(operation(carried, scanned));
}

/// An exclusive scan gives the first work-item any value.
template <collective Kind, typename Group, typename T, typename Operation>
T combine([[maybe_unused]] Group g, T x, [[maybe_unused]] Operation operation) {
  constexpr team scope = team_of<Group>;
  using each = on_elements_t<Operation, T>;
  if constexpr (is_part_of_sub_group<Group>) {
    return impl::of(g).template combine<Kind>(x, operation);
  } else if constexpr (!has_combiner<each, element_t<T>>) {
    return combine_by_shuffles<scope, Kind>(x, operation, g.get_local_linear_range());
  } else if constexpr (layout<T>::is_scalar) {
    return builtin_collective<scope, Kind, combiner_of<each, T>()>(x);
  } else {
    FALX_FOR_EACH_ELEMENT(i, T::size())
      x[i] = builtin_collective<scope, Kind, combiner_of<each, element_t<T>>()>(x[i]);
    return x;
  }
}

/// A work-item's share of a range, which is empty if the range is shorter than the group.
template <typename T> struct share {
  T value;
  bool exists;
};

/// The work-items stride through the range together, so that their loads are adjacent.
template <typename Group, typename Ptr, typename T, typename Operation>
T reduce_range(Group g, Ptr first, std::ptrdiff_t count, T init, Operation operation) {
  const std::ptrdiff_t self = g.get_local_linear_id(), items = g.get_local_linear_range();
  if constexpr (has_neutral<Operation, T>) {
    T mine = neutral<Operation, T>();
    for (std::ptrdiff_t i = self; i < count; i += items)
      mine = operation(mine, first[i]);
    return operation(init, combine<collective::reduce>(g, mine, operation));
  } else {
    const auto merge = [&](const share<T> &a, const share<T> &b) {
      return !b.exists ? a : !a.exists ? b : share<T>{T(operation(a.value, b.value)), true};
    };
    share<T> mine = {init, self == 0};
    for (std::ptrdiff_t i = self; i < count; i += items)
      mine = merge(mine, {T(first[i]), true});
    return combine<collective::reduce>(g, mine, merge).value;
  }
}

/// Scans a group's worth of elements at a time. Only an inclusive scan may lack a `carry`.
template <collective Kind, typename Group, typename InPtr, typename OutPtr, typename T,
          typename Operation>
OutPtr scan_range(Group g, InPtr first, InPtr last, OutPtr result, share<T> carry,
                  Operation operation) {
  const std::ptrdiff_t self = g.get_local_linear_id(), items = g.get_local_linear_range();
  const std::ptrdiff_t count = last - first;
  // Stands in past the end, where it changes no result.
  T filler = carry.value;
  if constexpr (has_neutral<Operation, T>)
    filler = neutral<Operation, T>();

  sycl::group_barrier(g);
  for (std::ptrdiff_t start = 0; start < count; start += items) {
    const std::ptrdiff_t i = start + self;
    const T x = i < count ? T(first[i]) : filler;
    T scanned = combine<Kind>(g, x, operation);
    if (Kind == collective::exclusive_scan && self == 0)
      scanned = carry.value;
    else if (carry.exists)
      scanned = operation(carry.value, scanned);
    if (i < count)
      result[i] = scanned;
    if (start + items < count) {
      const T through = Kind == collective::exclusive_scan ? T(operation(scanned, x)) : scanned;
      carry = {detail::broadcast(g, through, unsigned(items - 1)), true};
    }
  }
  sycl::group_barrier(g);
  return result + count;
}

} // namespace sycl::detail

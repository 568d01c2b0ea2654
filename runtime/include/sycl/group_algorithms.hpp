// Votes, reductions and scans that a work-group or a sub-group computes together.
//
// Beyond what the specification asks, they take any device-copyable type and any associative
// operation.
#pragma once

#include <sycl/detail/group_combine.hpp>

namespace sycl {
namespace detail {

template <typename Ptr> using pointed_to = typename std::iterator_traits<Ptr>::value_type;

template <typename Operation, typename T> constexpr T start_of_scan() {
  static_assert(has_neutral<Operation, T>,
                "this operation has no known identity; give the exclusive scan an initial value");
  return neutral<Operation, T>();
}

} // namespace detail

// Votes

template <typename Group, detail::if_group<Group> = 0>
bool any_of_group([[maybe_unused]] Group g, bool pred) {
  using namespace detail;
  if constexpr (is_part_of_sub_group<Group>)
    return impl::of(g).ballot(pred) != 0;
  else if constexpr (team_of<Group> == team::sub_group)
    return FALX_DEVICE_OR(__falx_ballot(pred) != 0, pred);
  else
    return builtin_collective<team::work_group, collective::reduce, combiner::bit_or>(pred);
}
template <typename Group, detail::if_group<Group> = 0> bool all_of_group(Group g, bool pred) {
  return !sycl::any_of_group(g, !pred);
}
template <typename Group, detail::if_group<Group> = 0> bool none_of_group(Group g, bool pred) {
  return !sycl::any_of_group(g, pred);
}

template <typename Group, typename T, typename Predicate, detail::if_group<Group> = 0>
bool any_of_group(Group g, T x, Predicate pred) {
  return sycl::any_of_group(g, bool(pred(x)));
}
template <typename Group, typename T, typename Predicate, detail::if_group<Group> = 0>
bool all_of_group(Group g, T x, Predicate pred) {
  return sycl::all_of_group(g, bool(pred(x)));
}
template <typename Group, typename T, typename Predicate, detail::if_group<Group> = 0>
bool none_of_group(Group g, T x, Predicate pred) {
  return sycl::none_of_group(g, bool(pred(x)));
}

template <typename Group, typename Ptr, typename Predicate, detail::if_group<Group> = 0>
bool joint_any_of(Group g, Ptr first, Ptr last, Predicate pred) {
  sycl::group_barrier(g);
  const std::ptrdiff_t count = last - first, items = g.get_local_linear_range();
  bool found = false;
  for (std::ptrdiff_t i = g.get_local_linear_id(); i < count && !found; i += items)
    found = bool(pred(first[i]));
  return sycl::any_of_group(g, found);
}
template <typename Group, typename Ptr, typename Predicate, detail::if_group<Group> = 0>
bool joint_all_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, [&](auto &&x) { return !pred(x); });
}
template <typename Group, typename Ptr, typename Predicate, detail::if_group<Group> = 0>
bool joint_none_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, pred);
}

// Reductions

template <typename Group, typename T, typename BinaryOperation, detail::if_sendable<Group, T> = 0>
T reduce_over_group(Group g, T x, BinaryOperation binary_op) {
  return detail::combine<detail::collective::reduce>(g, x, binary_op);
}

template <typename Group, typename V, typename T, typename BinaryOperation,
          detail::if_sendable<Group, T> = 0>
T reduce_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  return binary_op(init, sycl::reduce_over_group(g, T(x), binary_op));
}

template <typename Group, typename Ptr, typename T, typename BinaryOperation,
          detail::if_sendable<Group, T> = 0>
T joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation binary_op) {
  sycl::group_barrier(g);
  return detail::reduce_range(g, first, last - first, init, binary_op);
}

/// The range may be empty only if the operation has a known identity.
template <typename Group, typename Ptr, typename BinaryOperation, detail::if_group<Group> = 0>
std::remove_cv_t<detail::pointed_to<Ptr>> joint_reduce(Group g, Ptr first, Ptr last,
                                                       BinaryOperation binary_op) {
  using T = std::remove_cv_t<detail::pointed_to<Ptr>>;
  sycl::group_barrier(g);
  if constexpr (detail::has_neutral<BinaryOperation, T>)
    return detail::reduce_range(g, first, last - first, detail::neutral<BinaryOperation, T>(),
                                binary_op);
  else
    return detail::reduce_range(g, first + 1, last - first - 1, T(*first), binary_op);
}

// Scans

template <typename Group, typename T, typename BinaryOperation, detail::if_sendable<Group, T> = 0>
T inclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  return detail::combine<detail::collective::inclusive_scan>(g, x, binary_op);
}

template <typename Group, typename V, typename T, typename BinaryOperation,
          detail::if_sendable<Group, T> = 0>
T inclusive_scan_over_group(Group g, V x, BinaryOperation binary_op, T init) {
  return binary_op(init, sycl::inclusive_scan_over_group(g, T(x), binary_op));
}

template <typename Group, typename T, typename BinaryOperation, detail::if_sendable<Group, T> = 0>
T exclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  const T scanned = detail::combine<detail::collective::exclusive_scan>(g, x, binary_op);
  // A builtin on the type itself has already given the leader the identity.
  if constexpr (detail::has_combiner<BinaryOperation, T> && sizeof(T) >= 4 &&
                !detail::is_part_of_sub_group<Group>)
    return scanned;
  else
    return g.leader() ? detail::start_of_scan<BinaryOperation, T>() : scanned;
}

template <typename Group, typename V, typename T, typename BinaryOperation,
          detail::if_sendable<Group, T> = 0>
T exclusive_scan_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  const T scanned = detail::combine<detail::collective::exclusive_scan>(g, T(x), binary_op);
  return g.leader() ? init : T(binary_op(init, scanned));
}

template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation binary_op) {
  return detail::scan_range<detail::collective::inclusive_scan>(
      g, first, last, result, detail::share<detail::pointed_to<OutPtr>>{}, binary_op);
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation,
          detail::if_sendable<Group, T> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation binary_op, T init) {
  return detail::scan_range<detail::collective::inclusive_scan>(
      g, first, last, result, detail::share<T>{init, true}, binary_op);
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation,
          detail::if_sendable<Group, T> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init,
                            BinaryOperation binary_op) {
  return detail::scan_range<detail::collective::exclusive_scan>(
      g, first, last, result, detail::share<T>{init, true}, binary_op);
}

template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation binary_op) {
  return sycl::joint_exclusive_scan(
      g, first, last, result, detail::start_of_scan<BinaryOperation, detail::pointed_to<OutPtr>>(),
      binary_op);
}

} // namespace sycl

// What each kind of kernel runs for one work-item. See kernel_entry.hpp for a body's members.
//
// Only the device pass instantiates a body's call operator.
#pragma once

#include <falx/records.h>
#include <sycl/hierarchical.hpp>

namespace sycl::detail {

/// The name of a kernel that the user did not name.
struct [[gnu::visibility("hidden")]] unnamed;

template <typename Name, typename Body>
using kernel_name = std::conditional_t<std::is_same_v<Name, unnamed>, Body, Name>;

/// The plugin reads these arguments.
template <typename Function, falx_kernel_kind Kind, int Dimensions> struct body_traits {
  using function_type = Function;
  static constexpr falx_kernel_kind kind = Kind;
  static constexpr int dimensions = Dimensions;
};

template <typename Void, typename Function, typename... Args>
inline constexpr bool is_callable = false;
template <typename Function, typename... Args>
inline constexpr bool is_callable<
    decltype(void(std::declval<const Function &>()(std::declval<Args>()...))), Function, Args...> =
    true;

/// Calls `function`, with a kernel_handler after `args` if it wants one.
template <typename Handler = kernel_handler, typename Function, typename... Args>
void call_kernel(const Function &function, Args &&...args) {
  if constexpr (is_callable<void, Function, Args...>)
    function(static_cast<Args &&>(args)...);
  else if constexpr (is_callable<void, Function, Args..., Handler>)
    function(static_cast<Args &&>(args)..., impl::make<Handler>());
  else if constexpr (is_callable<void, Function, Args &...>) // as in [](auto &item)
    function(args...);
  else
    static_assert(!sizeof(Function),
                  "the kernel cannot be called with its work-item: it must be const (not mutable) "
                  "and take an id or item for a range, an nd_item for an nd_range, and then a "
                  "reference for each reduction");
}

/// As call_kernel. The function gets an item with an offset unless it asks for one without.
template <int D, typename Function, typename... Reducers>
void call_range_kernel(const Function &function, id<D> index, range<D> size,
                       Reducers &...reducers) {
  using usual = item<D, true>;
  if constexpr (is_callable<void, Function, usual, Reducers &...>)
    function(impl::make<usual>(index, size), reducers...);
  else if constexpr (is_callable<void, Function, usual, Reducers &..., kernel_handler>)
    call_kernel(function, impl::make<usual>(index, size), reducers...);
  else if constexpr (is_callable<void, Function, usual &, Reducers &...>)
    call_kernel(function, impl::make<usual>(index, size), reducers...);
  else if constexpr (is_callable<void, Function, id<D> &, Reducers &...>)
    function(index, reducers...);
  else
    call_kernel(function, impl::make<item<D, false>>(index, size), reducers...);
}

template <typename Function>
struct single_body : body_traits<Function, FALX_KERNEL_SINGLE_TASK, 1> {
  Function function;
  void operator()() const { call_kernel(function); }
};

template <typename Function, int D>
struct range_body : body_traits<Function, FALX_KERNEL_RANGE, D> {
  Function function;
  void operator()() const {
    call_range_kernel(function, from_axes<id<D>, __falx_global_id>(),
                      from_axes<range<D>, __falx_global_size>());
  }
};

template <typename Function, int D>
struct offset_range_body : body_traits<Function, FALX_KERNEL_RANGE, D> {
  Function function;
  void operator()() const {
    const auto offset = from_axes<id<D>, __falx_global_offset>();
    call_kernel(function, impl::make<item<D>>(from_axes<id<D>, __falx_global_id>() + offset,
                                              from_axes<range<D>, __falx_global_size>(), offset));
  }
};

template <typename Function, int D>
struct nd_range_body : body_traits<Function, FALX_KERNEL_ND_RANGE, D> {
  Function function;
  void operator()() const { call_kernel(function, impl::make<nd_item<D>>()); }
};

template <typename Function, int D>
struct hierarchical_body : body_traits<Function, FALX_KERNEL_HIERARCHICAL, D> {
  Function function;
  range<D> group_size;
  void operator()() const { call_kernel(function, impl::make<group<D>>(group_size)); }
};

} // namespace sycl::detail

// Reduction variables, and the launch of a kernel that has them.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/group_combine.hpp>
#include <sycl/detail/reduction_body.hpp>
#include <sycl/span.hpp>

namespace sycl {
namespace property::reduction {
struct initialize_to_identity
    : detail::basic_property<initialize_to_identity, detail::property_id::initialize_to_identity> {
};
} // namespace property::reduction

namespace detail {

/// Tells a function object from the property list that may stand in its place.
template <typename Operation>
using if_operation = std::enable_if_t<!std::is_convertible_v<Operation, property_list>, int>;

/// `given` is the user's identity, if there is one.
template <typename T, std::size_t Count, typename Target, typename Operation, typename... Given>
auto make_reduction(const Target &target, const Operation &operation, const property_list &list,
                    const Given &...given) {
  constexpr bool has_identity = sizeof...(Given) > 0 || has_known_identity_v<Operation, T> ||
                                (std::is_class_v<T> && has_neutral<Operation, T>);
  reduction_variable<T, Operation, has_identity, Count, Target> variable = {
      {{}, operation}, target, list.has_property<property::reduction::initialize_to_identity>(), 0};
  if constexpr (sizeof...(Given) > 0)
    variable.rule.identity.set(given...);
  else if constexpr (has_identity)
    variable.rule.identity.set(neutral<Operation, T>());
  else if (variable.starts_from_identity)
    raise(errc::invalid, "reduction: initialize_to_identity needs an identity, and none is known "
                         "for this type and operation; pass one to sycl::reduction");
  return variable;
}

template <typename T, int D, typename A>
accessor<T> reduction_target(buffer<T, D, A> &variable, handler &group) {
  if (variable.size() != 1)
    raise(errc::invalid, "reduction: the buffer must hold exactly one element; use a sub-buffer, "
                         "or a span of USM for an array");
  auto flat = variable.template reinterpret<T, 1>();
  return {flat, group};
}

/// `Shape` is a range or an nd_range.
template <typename Shape> struct reduction_launcher {
  static constexpr int D = Shape::dimensions;

  /// The last of `args` is the kernel, and the others are reductions.
  template <typename Name, typename... Args>
  static void launch(handler &group, const Shape &shape, const Args &...args) {
    split<Name>(group, shape, std::make_index_sequence<sizeof...(Args) - 1>(), std::tie(args...));
  }

private:
  template <typename Name, std::size_t... I, typename Args>
  static void split(handler &group, const Shape &shape, std::index_sequence<I...>,
                    const Args &args) {
    plan<Name>(group, shape, std::get<sizeof...(I)>(args), std::get<I>(args)...);
  }

  template <typename Name, typename... Args>
  static void plan(handler &group, const range<D> &size, const Args &...args) {
    // A CPU group is one set of SIMD lanes, and a few to a core balance the load. A GPU gets as
    // many groups as it can keep resident.
    falx_device *const owner = falx_queue_device(group.commands.queue);
    const bool is_cpu = falx_device_has(owner, FALX_ASPECT_CPU) != 0;
    const falx_device_facts &facts = *falx_device_describe(owner);
    const std::size_t width = is_cpu ? facts.default_sub_group_size : 256;
    const std::size_t stride = 8 * width * facts.compute_units, total = checked_size(size);
    const std::size_t steps = total / stride + (total % stride != 0),
                      fewest_steps = is_cpu ? 16 : 1;
    const std::size_t share = width * (steps < fewest_steps ? fewest_steps : steps);
    const std::size_t groups = total == 0 ? 1 : (total - 1) / share + 1;
    set_kernel<Name>(group, nd_range<1>(groups * width, width), groups, range_sweep<D>{size, share},
                     args...);
  }

  template <typename Name, typename... Args>
  static void plan(handler &group, nd_range<D> shape, const Args &...args) {
    shape = with_group_size(shape);
    const bool is_empty = checked_size(shape.get_global_range()) == 0;
    const range<D> local = shape.get_local_range(), nonzero = local + (local < 1);
    if (is_empty)
      shape = {nonzero, nonzero};
    set_kernel<Name>(group, shape, (shape.get_global_range() / nonzero).size(),
                     nd_range_sweep<D>{is_empty}, args...);
  }

  template <typename Name, int Rank, typename Sweep, typename Function, typename... Variables>
  static void set_kernel(handler &group, const nd_range<Rank> &shape, std::size_t groups,
                         const Sweep &sweep, const Function &function,
                         const Variables &...variables) {
    using body = reduction_body<Function, Sweep, Variables...>;
    std::size_t bytes = FALX_SCRATCH_HEADER;
    body argument = {{}, function, sweep, place(groups, bytes, variables...), {}};
    argument.scratch.size = bytes;
    handler::set_shape(shape, group.set_kernel<Name, body>(argument));
  }

  /// Gives each variable its part of the scratch memory, which grows `bytes`.
  static variable_list<> place(std::size_t, std::size_t &) { return {}; }

  template <typename First, typename... Rest>
  static variable_list<First, Rest...> place(std::size_t groups, std::size_t &bytes, First first,
                                             const Rest &...rest) {
    first.scratch_offset =
        (bytes + FALX_SCRATCH_HEADER - 1) / FALX_SCRATCH_HEADER * FALX_SCRATCH_HEADER;
    bytes = first.scratch_offset +
            checked_product(groups, sizeof(typename First::partial) * First::count);
    return {first, place(groups, bytes, rest...)};
  }
};

} // namespace detail

template <typename T, typename Operation>
auto reduction(T *variable, Operation combiner, const property_list &list = {}) {
  return detail::make_reduction<T, 0>(variable, combiner, list);
}

template <typename T, typename Operation, detail::if_operation<Operation> = 0>
auto reduction(T *variable, const detail::undeduced_t<T> &identity, Operation combiner,
               const property_list &list = {}) {
  return detail::make_reduction<T, 0>(variable, combiner, list, identity);
}

template <typename T, std::size_t Extent, typename Operation,
          std::enable_if_t<Extent != dynamic_extent && Extent != 0, int> = 0>
auto reduction(span<T, Extent> variables, Operation combiner, const property_list &list = {}) {
  return detail::make_reduction<T, Extent>(variables.data(), combiner, list);
}

template <typename T, std::size_t Extent, typename Operation, detail::if_operation<Operation> = 0,
          std::enable_if_t<Extent != dynamic_extent && Extent != 0, int> = 0>
auto reduction(span<T, Extent> variables, const detail::undeduced_t<T> &identity,
               Operation combiner, const property_list &list = {}) {
  return detail::make_reduction<T, Extent>(variables.data(), combiner, list, identity);
}

template <typename T, int D, typename A, typename Operation>
auto reduction(buffer<T, D, A> variable, handler &group, Operation combiner,
               const property_list &list = {}) {
  return detail::make_reduction<T, 0>(detail::reduction_target(variable, group), combiner, list);
}

template <typename T, int D, typename A, typename Operation, detail::if_operation<Operation> = 0>
auto reduction(buffer<T, D, A> variable, handler &group, const detail::undeduced_t<T> &identity,
               Operation combiner, const property_list &list = {}) {
  return detail::make_reduction<T, 0>(detail::reduction_target(variable, group), combiner, list,
                                      identity);
}

} // namespace sycl

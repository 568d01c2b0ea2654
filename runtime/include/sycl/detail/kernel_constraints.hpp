// How a kernel's properties reach the plugin: as template arguments of the kernel's body.
#pragma once

#include <sycl/detail/kernel_bodies.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/oneapi/experimental/kernel_properties.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>

#include <utility>

namespace sycl::detail {

namespace oneapi_experimental = ext::oneapi::experimental;
template <typename... Values> using kernel_properties = oneapi_experimental::properties<Values...>;

/// Stands in for a kernel's name, to carry a launch's properties through the handler's overloads.
template <typename Name, typename Properties> struct name_with;

/// The plugin reads these arguments. The last three are index_sequences, and empty if nothing is
/// required.
template <typename Body, typename SubGroupSize, typename GroupSize, typename Aspects>
struct constrained_body : Body {};

/// The properties that a function object has of its own.
template <typename Function>
auto own_properties(int) -> std::decay_t<
    decltype(std::declval<Function &>().get(oneapi_experimental::properties_tag()))>;
template <typename Function> kernel_properties<> own_properties(...);

template <typename Key, typename... Numbers>
std::index_sequence<std::size_t(Numbers::value)...>
    numbers_in(oneapi_experimental::property_value<Key, Numbers...>);

template <typename Key, typename List> constexpr auto numbers_of() {
  if constexpr (List::template has_property<Key>())
    return decltype(numbers_in(List::template get_property<Key>()))();
  else
    return std::index_sequence<>();
}

/// What the properties of a launch and those of its function object say together.
template <typename Launch, typename Own> struct kernel_constraints {
  static_assert(!Own::template has_property<oneapi_experimental::work_group_scratch_size>(),
                "give work_group_scratch_size to the launch, and not to the function object");

  template <typename Key> static constexpr auto numbers() {
    using first = decltype(numbers_of<Key, Launch>());
    using second = decltype(numbers_of<Key, Own>());
    static_assert(!first::size() || !second::size() || std::is_same_v<first, second>,
                  "the launch and the function object give one property different values");
    return std::conditional_t<first::size() != 0, first, second>();
  }

  /// The runtime learns of use_root_sync as one more aspect that the kernel needs.
  template <std::size_t... Listed> static constexpr auto aspects(std::index_sequence<Listed...>) {
    using key = oneapi_experimental::use_root_sync_key;
    if constexpr (Launch::template has_property<key>() || Own::template has_property<key>())
      return std::index_sequence<Listed..., FALX_ASPECT_ROOT_SYNC>();
    else
      return std::index_sequence<Listed...>();
  }

  template <typename Body>
  using body = constrained_body<Body, decltype(numbers<oneapi_experimental::sub_group_size_key>()),
                                decltype(numbers<oneapi_experimental::work_group_size_key>()),
                                decltype(aspects(numbers<oneapi_experimental::device_has_key>()))>;

  template <int D> static void check(const range<D> &group) {
    if (!fits(group, numbers<oneapi_experimental::max_work_group_size_key>()) ||
        !fits(range<1>(group.size()),
              numbers<oneapi_experimental::max_linear_work_group_size_key>()))
      raise(errc::nd_range, "the work-group is larger than the kernel's max_work_group_size or "
                            "max_linear_work_group_size; launch it with a smaller one");
  }

private:
  template <int D, std::size_t... Most>
  static bool fits([[maybe_unused]] const range<D> &sizes, std::index_sequence<Most...>) {
    static_assert(sizeof...(Most) == 0 || sizeof...(Most) == D,
                  "max_work_group_size takes one size for each of the kernel's dimensions");
    [[maybe_unused]] int dimension = 0;
    return ((sizes[dimension++] <= Most) && ...);
  }
};

/// Most kernels have no properties, and keep their plain body.
template <> struct kernel_constraints<kernel_properties<>, kernel_properties<>> {
  template <typename Body> using body = Body;
  template <int D> static void check(const range<D> &) {}
};

/// A kernel's function object comes after its reductions.
template <typename First, typename... Rest> struct last_of : last_of<Rest...> {};
template <typename Last> struct last_of<Last> {
  using type = Last;
};

template <typename Name> struct split_name {
  using name = Name;
  using properties = kernel_properties<>;
};
template <typename Name, typename Properties> struct split_name<name_with<Name, Properties>> {
  using name = Name;
  using properties = Properties;
};

/// A `get` that takes anything, as a tuple's may, gives no properties.
template <typename Own> struct list_or_nothing {
  using type = kernel_properties<>;
};
template <typename... Values> struct list_or_nothing<kernel_properties<Values...>> {
  using type = kernel_properties<Values...>;
};

/// `Name` may be a name_with.
template <typename Name, typename Function>
using constraints_of =
    kernel_constraints<typename split_name<Name>::properties,
                       typename list_or_nothing<decltype(own_properties<Function>(0))>::type>;

template <typename Name, typename Body>
using launched_body =
    typename constraints_of<Name, typename Body::function_type>::template body<Body>;

/// The first argument of kernel_record for a launch.
template <typename Name, typename Body>
using launched_name = kernel_name<typename split_name<Name>::name, launched_body<Name, Body>>;

} // namespace sycl::detail

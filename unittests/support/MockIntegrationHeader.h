// Stands in for the integration header, so that a test can submit any kernel without the plugin.
#pragma once

#include "unittests/support/MockModule.h"

#include <sycl/accessor.hpp>

#include <typeinfo>

namespace falx::test {

template <typename Name> const std::string &symbolOf() {
  // A pointer to a type can be named even if the type is incomplete. Its name starts with 'P'.
  static const std::string Symbol = std::string("_ZTS") + (typeid(Name *).name() + 1);
  return Symbol;
}

/// A function object that starts with N one-dimensional accessors says so with a constant
/// `Accessors = N`. Single tasks and one-dimensional range kernels run, and others do nothing.
template <typename Name, typename Body> MockKernel describeKernel() {
  using Function = Body::function_type;
  MockKernel Kernel{symbolOf<Name>(), Body::kind, Body::dimensions, sizeof(Body)};
  if constexpr (requires { Function::Accessors; })
    for (std::uint32_t Index = 0; Index < Function::Accessors; ++Index)
      Kernel.Slots.push_back(
          {FALX_SLOT_ACCESSOR, Index * std::uint32_t{sizeof(sycl::accessor<int>)}});
  Kernel.Run = [](const void *Argument, const format::Grid &Shape) {
    const Function &Called = static_cast<const Body *>(Argument)->function;
    if constexpr (Body::kind == FALX_KERNEL_SINGLE_TASK)
      Called();
    else if constexpr (Body::kind == FALX_KERNEL_RANGE && Body::dimensions == 1)
      for (std::size_t Index = 0; Index < Shape.Extent[0]; ++Index)
        Called(sycl::id<1>(Index));
  };
  return Kernel;
}

template <typename Name, typename Body>
inline MockModule ModuleOf(std::vector{describeKernel<Name, Body>()});

} // namespace falx::test

template <typename Name, typename Body> const falx_kernel_record *sycl::detail::kernel_record() {
  return &falx::test::ModuleOf<Name, Body>.record();
}

template <typename Name> const char *sycl::detail::stable_name() {
  return falx::test::symbolOf<Name>().c_str();
}

// Where the library meets the plugin: kernel entries in the device pass, and their records from
// the integration header in the host pass.
#pragma once

#include <falx/records.h>

namespace sycl::detail {

/// The record of the kernel called `Name`. Instantiating this is what defines the kernel.
///
/// `Body` is the kernel's whole argument. It wraps the user's function object, and has:
///   using function_type = ...;                  the user's function object
///   static constexpr falx_kernel_kind kind;
///   static constexpr int dimensions;
///   void operator()() const;                    runs one work-item
template <typename Name, typename Body> const falx_kernel_record *kernel_record();

/// The string that falx_kernel_record::name holds for `Name`, which may be incomplete. It serves
/// any other type that both passes must name alike.
template <typename Name> const char *stable_name();

} // namespace sycl::detail

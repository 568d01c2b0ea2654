// Where the library meets the plugin: kernel entries in the device pass, and their records from
// the integration header in the host pass.
#pragma once

#include <falx/records.h>

namespace sycl::detail {

/// The record of the kernel called `Name`. Instantiating this is what defines the kernel.
///
/// `Body` is the kernel's whole argument. It derives from body_traits, holds the user's function
/// object as `function`, and runs one work-item when called.
///
/// These are hidden, so that a library never gets the record of another's kernel.
template <typename Name, typename Body>
[[gnu::visibility("hidden")]] const falx_kernel_record *kernel_record();

/// The string that falx_kernel_record::name holds for `Name`, which may be incomplete. It serves
/// any other type that both passes must name alike.
template <typename Name> [[gnu::visibility("hidden")]] const char *stable_name();

} // namespace sycl::detail

// The few of DPC++'s internal names that oneMath uses to keep a library's handle for each context.
#pragma once

#include <sycl/sycl.hpp>

#include <falx/native.h>

using ur_context_handle_t = struct ur_context_handle_t_ *;
using HIPcontext = struct ihipCtx_t *;

namespace sycl::detail::pi {

/// Calls `callback(data)` when the context is destroyed, which the default context never is.
inline void contextSetExtendedDeleter(const context &owner, void (*callback)(void *), void *data) {
  falx_context_keep(impl::of(owner), {data, callback});
}

} // namespace sycl::detail::pi

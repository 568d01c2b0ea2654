// Extensions that only give advice, for which Falx has no use. Programs may still give it.
#pragma once

#include <sycl/queue.hpp>

namespace sycl::ext {

namespace oneapi::property::queue {
/// An event that the program drops already costs nothing.
struct discard_events
    : sycl::detail::basic_property<discard_events, sycl::detail::property_id::discard_events> {};
} // namespace oneapi::property::queue

// These choose how Intel's driver batches commands.
namespace intel::property::queue {
struct immediate_command_list
    : sycl::detail::basic_property<immediate_command_list,
                                   sycl::detail::property_id::immediate_command_list> {};
struct no_immediate_command_list
    : sycl::detail::basic_property<no_immediate_command_list,
                                   sycl::detail::property_id::no_immediate_command_list> {};
} // namespace intel::property::queue

// sycl_ext_oneapi_copy_optimize. Large copies of pageable memory go through pinned buffers anyway.
namespace oneapi::experimental {
inline void prepare_for_device_copy(const void *, std::size_t, const context &) {}
inline void prepare_for_device_copy(const void *, std::size_t, const sycl::queue &) {}
inline void release_from_device_copy(const void *, const context &) {}
inline void release_from_device_copy(const void *, const sycl::queue &) {}
} // namespace oneapi::experimental

} // namespace sycl::ext

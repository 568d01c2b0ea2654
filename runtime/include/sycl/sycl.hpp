// SYCL 2020.
#pragma once

// The plugin starts the device pass here, and runs it while the host pass reads these headers.
#if __has_attribute(falx_external)
#pragma falx device_pass
#endif

#include <sycl/detail/hide_macros.inc>

#include <sycl/access.hpp>
#include <sycl/accessor.hpp>
#include <sycl/aspect.hpp>
#include <sycl/atomic.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/backend.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/buffer.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/builtins.hpp>
#include <sycl/context.hpp>
#include <sycl/detail/kernel_table.hpp>
#include <sycl/device.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/event.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/intel/usm_pointers.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/dot_product.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/bfloat16_math.hpp>
#include <sycl/ext/oneapi/experimental/clock.hpp>
#include <sycl/ext/oneapi/experimental/current_device.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/experimental/device_global.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>
#include <sycl/ext/oneapi/experimental/group_sort.hpp>
#include <sycl/ext/oneapi/experimental/kernel_launch_queries.hpp>
#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>
#include <sycl/ext/oneapi/experimental/printf.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/ext/oneapi/hints.hpp>
#include <sycl/ext/oneapi/launch_queries.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
#include <sycl/ext/oneapi/weak_object.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>
#include <sycl/functional.hpp>
#include <sycl/group.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/half.hpp>
#include <sycl/handler.hpp>
#include <sycl/hierarchical.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/image.hpp>
#include <sycl/image_accessor.hpp>
#include <sycl/info.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/item.hpp>
#include <sycl/kernel.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/kernel_bundle_functions.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/kernel_id.hpp>
#include <sycl/khr/dynamic_addrspace_cast.hpp>
#include <sycl/khr/group_interface.hpp>
#include <sycl/khr/static_addrspace_cast.hpp>
#include <sycl/khr/work_item_queries.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/marray.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/property_list.hpp>
#include <sycl/queue.hpp>
#include <sycl/range.hpp>
#include <sycl/reducer.hpp>
#include <sycl/reduction.hpp>
#include <sycl/scalars.hpp>
#include <sycl/span.hpp>
#include <sycl/stream.hpp>
#include <sycl/sub_group.hpp>
#include <sycl/usm.hpp>
#include <sycl/vec.hpp>
#include <sycl/version.hpp>

// Programs written for other implementations count on these.
#include <cassert>
#include <chrono>
#include <cmath>
#include <iostream>
#include <unordered_map>

// Programs written for DPC++ count on these too. They are slow to parse, so only -fsycl pays.
#ifdef __FALX_DPCPP_DIALECT__
#include <algorithm>
#include <atomic>
#include <bitset>
#include <cfenv>
#include <cfloat>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iterator>
#include <locale>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <variant>
#if __cplusplus >= 202002L
#include <span>
#endif

#include <sycl/detail/ur.hpp>
#endif

#if __has_attribute(falx_external)
#pragma falx integration_header
#elif defined(FALX_INTEGRATION_HEADER)
#include FALX_INTEGRATION_HEADER
#endif

#include <sycl/detail/restore_macros.inc>

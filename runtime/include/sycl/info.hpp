// The information descriptors of platforms, devices and contexts.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/descriptors.hpp>
#include <sycl/ext/intel/device_info.hpp>

#include <array>

namespace sycl::info {

enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};

namespace platform {
struct name : detail::fact<std::string, &falx_platform_facts::name> {};
struct vendor : detail::fact<std::string, &falx_platform_facts::vendor> {};
struct version : detail::fact<std::string, &falx_platform_facts::version> {};
struct extensions {
  using return_type = std::vector<std::string>;
  template <typename List = return_type> static List get(const sycl::platform &) { return {}; }
};
struct profile {
  using return_type = std::string;
  template <typename Subject> static return_type get(const Subject &) { return "FULL_PROFILE"; }
};
} // namespace platform

namespace context {
struct platform {
  using return_type = sycl::platform;
  static return_type get(const sycl::context &subject) { return subject.get_platform(); }
};
struct devices {
  using return_type = std::vector<sycl::device>;
  template <typename Context> static auto get(const Context &subject) {
    return subject.get_devices();
  }
};
struct atomic_memory_order_capabilities : detail::all_memory_orders {};
struct atomic_fence_order_capabilities : detail::all_memory_orders {};
struct atomic_memory_scope_capabilities : detail::all_memory_scopes {};
struct atomic_fence_scope_capabilities : detail::all_memory_scopes {};
} // namespace context

namespace device {

// Identity

struct device_type {
  using return_type = info::device_type;
  static return_type get(const sycl::device &subject) {
    return subject.is_cpu()   ? return_type::cpu
           : subject.is_gpu() ? return_type::gpu
                              : return_type::accelerator;
  }
};
struct platform {
  using return_type = sycl::platform;
  static return_type get(const sycl::device &subject) { return subject.get_platform(); }
};
struct name : detail::fact<std::string, &falx_device_facts::name> {};
struct vendor : detail::fact<std::string, &falx_device_facts::vendor> {};
struct vendor_id : detail::fact<std::uint32_t, &falx_device_facts::vendor_id> {};
struct driver_version : detail::fact<std::string, &falx_device_facts::driver_version> {};
struct backend_version : detail::fact<std::string, &falx_device_facts::driver_version> {};
struct version : detail::fact<std::string, &falx_device_facts::architecture> {};
struct extensions : detail::words_fact<&falx_device_facts::extensions, ' '> {};
struct profile : detail::opencl_only<std::string> {};
struct aspects {
  using return_type = std::vector<aspect>;
  template <typename List = return_type> static List get(const sycl::device &subject) {
    List list;
    for (int each = 0; each <= FALX_ASPECT_CLOCK_DEVICE; ++each)
      if (subject.has(aspect(each)))
        list.push_back(aspect(each));
    return list;
  }
};

// Execution

struct max_compute_units : detail::fact<std::uint32_t, &falx_device_facts::compute_units> {};
struct max_clock_frequency : detail::fact<std::uint32_t, &falx_device_facts::clock_mhz> {};
struct max_work_item_dimensions : detail::fixed<std::uint32_t, 3> {};
struct max_work_group_size : detail::fact<std::size_t, &falx_device_facts::max_group_size> {};
template <int Dimensions = 3> struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type get(const sycl::device &subject) {
    return_type sizes;
    for (int axis = 0; axis < Dimensions; ++axis)
      sizes[Dimensions - 1 - axis] = detail::facts_of(subject).max_group_extent[axis];
    return sizes;
  }
};
struct max_num_sub_groups {
  using return_type = std::uint32_t;
  static return_type get(const sycl::device &subject) {
    const falx_device_facts &facts = detail::facts_of(subject);
    return facts.max_group_size >> __builtin_ctz(facts.sub_group_sizes);
  }
};
struct sub_group_sizes {
  using return_type = std::vector<std::size_t>;
  template <typename List = return_type> static List get(const sycl::device &subject) {
#ifdef __FALX_DPCPP_DIALECT__
    const std::uint32_t listed = falx_device_expected_sub_group_sizes(detail::impl::of(subject));
#else
    const std::uint32_t listed = detail::facts_of(subject).sub_group_sizes;
#endif
    List sizes;
    for (std::uint32_t size = 1; size != 0; size *= 2)
      if (listed & size)
        sizes.push_back(size);
    return sizes;
  }
};
/// An argument past a driver's limit goes through device memory, so larger ones work too.
struct max_parameter_size : detail::fixed<std::size_t, 64 * 1024> {};
struct profiling_timer_resolution {
  using return_type = std::size_t;
  static return_type get(const sycl::device &subject) { return subject.is_cpu() ? 1 : 1000; }
};
struct queue_profiling : detail::has_aspect<aspect::queue_profiling> {};
struct is_available : detail::fixed<bool, true> {};
struct is_compiler_available : detail::has_aspect<aspect::online_compiler> {};
struct is_linker_available : detail::has_aspect<aspect::online_linker> {};
struct execution_capabilities : detail::opencl_only<std::vector<execution_capability>> {};
struct preferred_interop_user_sync : detail::opencl_only<bool> {};
struct printf_buffer_size : detail::fixed<std::size_t, 1024 * 1024> {};
struct built_in_kernels : detail::words_fact<&falx_device_facts::built_in_kernels, ';'> {};
struct built_in_kernel_ids {
  using return_type = std::vector<kernel_id>;
  template <typename Id = kernel_id> static std::vector<Id> get(const sycl::device &subject) {
    std::vector<Id> ids;
    for (const auto &each :
         built_in_kernels::get<std::vector<std::enable_if_t<sizeof(Id) != 0, std::string>>>(
             subject))
      ids.push_back(detail::impl::make<Id>(each));
    return ids;
  }
};

// Arithmetic

struct preferred_vector_width_char : detail::vector_width {};
struct preferred_vector_width_short : detail::vector_width {};
struct preferred_vector_width_int : detail::vector_width {};
struct preferred_vector_width_long : detail::vector_width {};
struct preferred_vector_width_long_long : detail::vector_width {};
struct preferred_vector_width_half : detail::vector_width {};
struct preferred_vector_width_float : detail::vector_width {};
struct preferred_vector_width_double : detail::vector_width {};
struct native_vector_width_char : detail::vector_width {};
struct native_vector_width_short : detail::vector_width {};
struct native_vector_width_int : detail::vector_width {};
struct native_vector_width_long : detail::vector_width {};
struct native_vector_width_long_long : detail::vector_width {};
struct native_vector_width_half : detail::vector_width {};
struct native_vector_width_float : detail::vector_width {};
struct native_vector_width_double : detail::vector_width {};
struct half_fp_config : detail::fixed_list<fp_config, fp_config::denorm, fp_config::inf_nan,
                                           fp_config::round_to_nearest, fp_config::fma> {};
struct single_fp_config : detail::fixed_list<fp_config, fp_config::denorm, fp_config::inf_nan,
                                             fp_config::round_to_nearest, fp_config::fma,
                                             fp_config::correctly_rounded_divide_sqrt> {};
struct double_fp_config : detail::fixed_list<fp_config, fp_config::denorm, fp_config::inf_nan,
                                             fp_config::round_to_nearest, fp_config::round_to_zero,
                                             fp_config::round_to_inf, fp_config::fma> {};

// Memory

struct address_bits : detail::fixed<std::uint32_t, 64> {};
struct is_endian_little : detail::fixed<bool, true> {};
/// In bits.
struct mem_base_addr_align : detail::fixed<std::uint32_t, 128> {};
struct global_mem_size : detail::fact<std::uint64_t, &falx_device_facts::global_memory_bytes> {};
struct max_mem_alloc_size : global_mem_size {};
struct max_constant_buffer_size : global_mem_size {};
struct max_constant_args : detail::fixed<std::uint32_t, 1024> {};
struct global_mem_cache_type
    : detail::fixed<info::global_mem_cache_type, info::global_mem_cache_type::read_write> {};
struct global_mem_cache_size : detail::fact<std::uint64_t, &falx_device_facts::cache_bytes> {};
struct global_mem_cache_line_size
    : detail::fact<std::uint32_t, &falx_device_facts::cache_line_bytes> {};
struct local_mem_size : detail::fact<std::uint64_t, &falx_device_facts::local_memory_bytes> {};
struct local_mem_type {
  using return_type = info::local_mem_type;
  static return_type get(const sycl::device &subject) {
    return subject.is_cpu() ? return_type::global : return_type::local;
  }
};
struct error_correction_support : detail::fact<bool, &falx_device_facts::has_error_correction> {};
struct host_unified_memory : detail::fact<bool, &falx_device_facts::shares_host_memory> {};
struct atomic_memory_order_capabilities : detail::all_memory_orders {};
struct atomic_fence_order_capabilities : detail::all_memory_orders {};
struct atomic_memory_scope_capabilities : detail::all_memory_scopes {};
struct atomic_fence_scope_capabilities : detail::all_memory_scopes {};

// Images

struct image_support : detail::has_aspect<aspect::image> {};
struct max_read_image_args : detail::image_limit<std::uint32_t> {};
struct max_write_image_args : detail::image_limit<std::uint32_t> {};
struct max_samplers : detail::image_limit<std::uint32_t> {};
struct image2d_max_width : detail::image_limit<std::size_t> {};
struct image2d_max_height : detail::image_limit<std::size_t> {};
struct image3d_max_width : detail::image_limit<std::size_t> {};
struct image3d_max_height : detail::image_limit<std::size_t> {};
struct image3d_max_depth : detail::image_limit<std::size_t> {};
struct image_max_buffer_size : detail::image_limit<std::size_t> {};
struct image_max_array_size : detail::image_limit<std::size_t> {};

// Partitions

struct parent_device {
  using return_type = sycl::device;
  static return_type get(const sycl::device &) {
    detail::raise(errc::invalid, "parent_device: this device is not a sub-device");
  }
};
struct partition_max_sub_devices : detail::fixed<std::uint32_t, 0> {};
/// Of SYCL 1.2.1. A device that is no part of another always answers 1.
struct reference_count : detail::fixed<std::uint32_t, 1> {};
struct partition_properties : detail::fixed_list<partition_property> {};
struct partition_affinity_domains : detail::fixed_list<partition_affinity_domain> {};
struct partition_type_property
    : detail::fixed<partition_property, partition_property::no_partition> {};
struct partition_type_affinity_domain
    : detail::fixed<partition_affinity_domain, partition_affinity_domain::not_applicable> {};

} // namespace device
} // namespace sycl::info

// A launch that passes a driver's grid limits is cut into several, so the limit is Falx's own.
namespace sycl::khr::info::device {

struct max_work_group_range_size : sycl::detail::fixed<std::size_t, std::size_t(1) << 53> {};

template <int Dimensions = 3> struct max_work_group_range {
  using return_type = range<Dimensions>;
  static return_type get(const sycl::device &subject) {
    return return_type() + max_work_group_range_size::get(subject);
  }
};

} // namespace sycl::khr::info::device

namespace sycl::ext::intel::esimd::info::device {

struct has_2d_block_io_support {
  using return_type = bool;
  static bool get(const sycl::device &subject) {
    return subject.has(aspect::ext_intel_esimd) &&
           sycl::detail::query(subject, FALX_QUERY_BLOCK_LOAD_2D) &&
           sycl::detail::query(subject, FALX_QUERY_BLOCK_STORE_2D);
  }
};

} // namespace sycl::ext::intel::esimd::info::device

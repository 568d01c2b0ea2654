// sycl_ext_intel_device_info: facts about a device that come from its driver.
#pragma once

#include <sycl/detail/descriptors.hpp>

#include <array>
#include <string>

namespace sycl::detail {

/// A fact that only Intel's drivers have. No device has its aspect.
template <typename T> struct intel_only {
  using return_type = T;
  static T get(const device &) {
    raise(errc::feature_not_supported,
          "get_info: the device does not report this information; check its aspect first");
  }
};

} // namespace sycl::detail

namespace sycl::ext::intel::info::device {

struct uuid {
  using return_type = std::array<unsigned char, 16>;
  template <typename Bytes = return_type> static Bytes get(const sycl::device &subject) {
    const std::uint64_t halves[] = {sycl::detail::query(subject, FALX_QUERY_UUID_LOW),
                                    sycl::detail::query(subject, FALX_QUERY_UUID_HIGH)};
    return __builtin_bit_cast(Bytes, halves);
  }
};

struct pci_address {
  using return_type = std::string;
  template <typename Text = return_type> static Text get(const sycl::device &subject) {
    const std::uint64_t address = sycl::detail::query(subject, FALX_QUERY_PCI_ADDRESS);
    char text[24];
    __builtin_snprintf(text, sizeof text, "%04x:%02x:%02x.%x", unsigned(address >> 16),
                       unsigned(address >> 8 & 0xff), unsigned(address >> 3 & 0x1f),
                       unsigned(address & 7));
    return text;
  }
};

struct device_id : sycl::detail::live_fact<std::uint32_t, FALX_QUERY_PCI_DEVICE_ID> {};
struct free_memory : sycl::detail::live_fact<std::uint64_t, FALX_QUERY_FREE_MEMORY> {};
struct memory_clock_rate : sycl::detail::live_fact<std::uint32_t, FALX_QUERY_MEMORY_CLOCK_MHZ> {};
struct memory_bus_width : sycl::detail::live_fact<std::uint32_t, FALX_QUERY_MEMORY_BUS_BITS> {};

struct gpu_eu_count : sycl::detail::intel_only<std::uint32_t> {};
struct gpu_eu_simd_width : sycl::detail::intel_only<std::uint32_t> {};
struct gpu_slices : sycl::detail::intel_only<std::uint32_t> {};
struct gpu_subslices_per_slice : sycl::detail::intel_only<std::uint32_t> {};
struct gpu_eu_count_per_subslice : sycl::detail::intel_only<std::uint32_t> {};
struct gpu_hw_threads_per_eu : sycl::detail::intel_only<std::uint32_t> {};
struct max_mem_bandwidth : sycl::detail::intel_only<std::uint64_t> {};

} // namespace sycl::ext::intel::info::device

// What makes two kernels the same kernel, and what a kernel asks of a device.
#pragma once

#include "runtime/support/Status.h"

#include <falx/program.h>

#include <array>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

class Device;

/// Copied from a kernel's record, so that it outlives the library.
struct KernelTraits {
  std::string Symbol;
  std::uint64_t BodyHash = 0;
  /// The serial of the one module that can name the kernel, or 0.
  std::uint64_t Scope = 0;
  /// The falx_aspect values that a device must have.
  std::vector<std::uint32_t> Aspects = {};
  std::array<std::uint32_t, 3> GroupSize{};
  std::uint32_t SubGroupSize = 0;
  std::uint32_t Dimensions = 1;
  bool BuiltIn = false;

  static KernelTraits of(const falx_kernel_record &Record, std::uint64_t Module);
  friend auto operator<=>(const KernelTraits &, const KernelTraits &) = default;
};

} // namespace falx

/// There is one for each distinct KernelTraits, and it is never freed.
struct falx_kernel_id {
  static const falx_kernel_id &intern(falx::KernelTraits Traits);
  explicit falx_kernel_id(const falx::KernelTraits &Traits) : Traits(Traits) {}

  const std::string &name() const;
  const std::string &attributes() const;
  /// The required work-group size along a SYCL dimension: 1 past the last, and 0 if none is set.
  std::uint32_t requiredGroupSize(unsigned Dimension) const;

  bool isCompatible(const falx::Device &Where) const { return unmetNeed(Where).empty(); }
  /// FALX_ERRC_KERNEL_NOT_SUPPORTED, with what the device lacks, unless it is compatible.
  falx::Status check(const falx::Device &Where) const;

  const falx::KernelTraits &Traits;

private:
  std::string unmetNeed(const falx::Device &Where) const;
  void spell() const;

  // Most kernels are never named in a message, so these are made on demand.
  mutable std::once_flag Spelled;
  mutable std::string Name, Attributes;
};

namespace falx {
using KernelIdentity = falx_kernel_id;
} // namespace falx

// Small things that every back end needs.
#pragma once

#include "runtime/backends/Backend.h"

#include <initializer_list>

namespace falx {

/// A back end's handles are the addresses of its own objects.
template <typename Id, typename T> Id toId(T &Object) {
  return static_cast<Id>(reinterpret_cast<std::uintptr_t>(&Object));
}
template <typename T, typename Id> T &fromId(Id Handle) {
  return *reinterpret_cast<T *>(static_cast<std::uintptr_t>(Handle));
}

constexpr std::uint64_t divideUp(std::uint64_t Value, std::uint64_t Divisor) {
  return Value / Divisor + (Value % Divisor != 0);
}
constexpr std::uint64_t roundUp(std::uint64_t Value, std::uint64_t Multiple) {
  return divideUp(Value, Multiple) * Multiple;
}

constexpr std::uint64_t aspectBits(std::initializer_list<falx_aspect> Aspects) {
  std::uint64_t Bits = 0;
  for (falx_aspect Aspect : Aspects)
    Bits |= std::uint64_t{1} << Aspect;
  return Bits;
}

/// What every device has, because the device compiler and the runtime provide it.
inline constexpr std::uint64_t CommonAspects =
    aspectBits({FALX_ASPECT_FP16, FALX_ASPECT_FP64, FALX_ASPECT_ATOMIC64,
                FALX_ASPECT_ONLINE_COMPILER, FALX_ASPECT_ONLINE_LINKER, FALX_ASPECT_QUEUE_PROFILING,
                FALX_ASPECT_USM_DEVICE_ALLOCATIONS, FALX_ASPECT_USM_HOST_ALLOCATIONS});

/// PCI vendor ids.
inline constexpr std::uint32_t AmdGpuVendor = 0x1002, AmdCpuVendor = 0x1022, IntelVendor = 0x8086,
                               NvidiaVendor = 0x10de;

inline Status unanswerable() {
  return {FALX_ERRC_FEATURE_NOT_SUPPORTED,
          "the device does not report this information; check its aspect first"};
}

} // namespace falx

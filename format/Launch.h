// How a back end calls a compiled kernel. Stored images depend on all of this.
#pragma once

#include <cstdint>

namespace falx::format {

/// The shape of a launch, by axis. Its unit is the work-item for a range kernel and the
/// work-group for an nd-range kernel. A single task has extent 1.
struct Grid {
  /// The unit at which this call starts. A GPU back end cuts a launch that passes the driver's
  /// limits into several calls. It is zero on the CPU.
  std::uint64_t First[3] = {0, 0, 0};
  /// The whole launch. Never zero.
  std::uint64_t Extent[3] = {1, 1, 1};
  /// The value of __falx_global_offset.
  std::uint64_t Offset[3] = {0, 0, 0};
  /// The work-group size. For a range kernel a GPU back end sets the thread block's size here.
  std::uint32_t GroupSize[3] = {1, 1, 1};
  /// The bytes at __falx_local_memory.
  std::uint32_t LocalBytes = 0;
  /// The value of __falx_log.
  void *Log = nullptr;
};
static_assert(sizeof(Grid) == 96);

// A GPU entry has two parameters: the Grid, and straight after it the argument's bytes, whatever
// their alignment. A range kernel's threads beyond Extent do nothing. One call spans fewer than
// 2^31 work-items along each axis, so offsets from First fit in 32 bits.

/// A larger argument is passed by address: see KernelFlag::IndirectArgument.
inline constexpr std::uint32_t MaxDirectArgumentBytes = 4000 - 256 - sizeof(Grid);

/// The addresses that key::Globals lists for a kernel count as part of its argument. They follow
/// the function object's bytes, at this offset.
inline constexpr std::uint32_t AddressBytes = 8;
constexpr std::uint32_t firstGlobalOffset(std::uint32_t FunctionBytes) {
  return (FunctionBytes + AddressBytes - 1) / AddressBytes * AddressBytes;
}

/// The largest work-group on every device.
inline constexpr std::uint32_t MaxGroupSize = 1024;

/// The largest thread block of a GPU range kernel. The compiler budgets registers for it.
inline constexpr std::uint32_t MaxRangeGroupSize = 256;

/// A CPU entry runs units Begin to End of the grid, numbered with axis 0 fastest.
///
/// `Argument` is aligned to 16 bytes. `Workspace` is the calling thread's own, aligned to 4096
/// bytes and at least cpuWorkspaceBytes long. Local memory is at its start.
using CpuEntry = void(const void *Argument, const Grid *Shape, std::uint64_t Begin,
                      std::uint64_t End, void *Workspace);

/// The CPU device's local memory, for static and dynamic use together.
inline constexpr std::uint32_t CpuLocalBytes = 256 * 1024;

/// The widest CPU sub-group. A work-group's private memory is rounded up to a multiple of it.
inline constexpr std::uint32_t CpuMaxSubGroupSize = 64;

/// The CPU's sub-group size for a kernel that does not ask for one.
inline constexpr std::uint32_t CpuDefaultSubGroupSize = 16;

constexpr std::uint64_t cpuWorkspaceBytes(std::uint32_t PrivateBytes, std::uint64_t GroupItems) {
  const std::uint64_t Widest = CpuMaxSubGroupSize;
  return CpuLocalBytes + PrivateBytes * ((GroupItems + Widest - 1) / Widest * Widest);
}

} // namespace falx::format

#include "runtime/backends/gpu/Launcher.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace falx::gpu {
namespace {

/// Along axes 1 and 2. Along axis 0 the limit of format/Launch.h is below every driver's.
constexpr std::uint64_t MaxBlocks = 65535;
constexpr std::uint64_t MaxItemsPerCall = (std::uint64_t{1} << 31) - 1;
/// A whole wave on every GPU.
constexpr std::uint32_t SmallestBlock = 64;

/// The power of two that covers `Extent`, or else `Limit`, which is one too.
std::uint32_t cover(std::uint64_t Extent, std::uint32_t Limit) {
  return std::bit_ceil(std::min<std::uint64_t>(Extent, Limit));
}

void chooseBlock(format::Grid &Shape, const LoadedKernel &Kernel, const falx_device_facts &Device) {
  const auto &[Width, Height, Depth] = Shape.Extent;
  std::uint32_t Threads = std::bit_floor(std::min(format::MaxRangeGroupSize, Kernel.MaxGroupSize));
  // Smaller blocks spread a small launch over all compute units.
  const std::uint64_t Spread =
      std::uint64_t{2} * Device.compute_units * Kernel.Facts.ItemsPerThread;
  while (Threads > SmallestBlock && Width * Height * Depth < Spread * Threads)
    Threads /= 2;

  // A block is a tile, whose rows share cache lines with their neighbours' in stencils and
  // products. Short rows get a narrower one, which leaves fewer threads idle.
  auto &[X, Y, Z] = Shape.GroupSize;
  X = cover(Width,
            std::min(Threads, Width < 8 * SmallestBlock ? SmallestBlock / 2 : SmallestBlock));
  Y = cover(Height, Threads / X);
  Z = cover(Depth, std::min(Threads / (X * Y), std::bit_floor(Device.max_group_extent[2])));
  X = cover(Width, Threads / (Y * Z));
}

} // namespace

Status launchInParts(GpuDriver &Driver, Handle Stream, const Launch &Work,
                     std::span<const std::byte> Argument, const falx_device_facts &Device,
                     bool IsCaptured) {
  KernelCall Call{reinterpret_cast<void *>(Work.Kernel->Id), {}, Work.Shape, Argument};
  format::Grid &Shape = Call.Shape;
  const bool IsRange = Work.Kind == FALX_KERNEL_RANGE;
  assert(Shape.Extent[0] != 0 && Shape.Extent[1] != 0 && Shape.Extent[2] != 0);
  assert(Argument.size() <= format::MaxDirectArgumentBytes);
  // A single block has no other to wait for, and not every device has cooperative launches.
  Call.IsCooperative = Work.SyncsGroups && Shape.Extent[0] * Shape.Extent[1] * Shape.Extent[2] > 1;
  Call.MayStartEarly = (Work.Kernel->Facts.Flags & format::AwaitsPreviousKernel) &&
                       !Call.IsCooperative && !IsCaptured;
  if (IsRange)
    chooseBlock(Shape, *Work.Kernel, Device);

  // The units of the grid that one block covers, and that one call does.
  std::uint64_t PerBlock[3], PerCall[3];
  const std::uint32_t BlockItems =
      Shape.GroupSize[0] * (IsRange ? Work.Kernel->Facts.ItemsPerThread : 1);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    PerBlock[Axis] = !IsRange ? 1 : Axis == 0 ? BlockItems : Shape.GroupSize[Axis];
    PerCall[Axis] = PerBlock[Axis] * (Axis == 0 ? MaxItemsPerCall / BlockItems : MaxBlocks);
    Shape.First[Axis] = 0;
    if (Axis == Work.Kernel->Facts.MergeAxis)
      PerBlock[Axis] *= Work.Kernel->Facts.MergedBlocks;
  }

  for (;;) {
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Call.Blocks[Axis] =
          divideUp(std::min(Shape.Extent[Axis] - Shape.First[Axis], PerCall[Axis]), PerBlock[Axis]);
    if (Status Launched = Driver.launch(Stream, Call); Launched.failed())
      return Launched;
    // On to the next part, as an odometer turns: axis 0 first, with a carry into the next.
    unsigned Axis = 0;
    for (; Axis < 3 && Shape.Extent[Axis] - Shape.First[Axis] <= PerCall[Axis]; ++Axis)
      Shape.First[Axis] = 0;
    if (Axis == 3)
      return Status::ok();
    Shape.First[Axis] += PerCall[Axis];
  }
}

} // namespace falx::gpu

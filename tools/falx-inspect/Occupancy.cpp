// LLVM has these rules only in its private headers. A test compares the two.
#include "tools/falx-inspect/Occupancy.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace falx::inspect {
namespace {

/// A compute unit, or from gfx10 the pair of them that shares local memory.
struct Unit {
  static constexpr unsigned Simds = 4;
  unsigned WaveSize = 64, WavesPerSimd = 10;
  /// For each lane of a SIMD, and the multiple in which a wave gets them.
  unsigned VectorRegisters = 256, RegisterGranule = 4;
  bool SharesScalarRegisters = true;
  unsigned GroupLocalBytes = 64 * 1024, LocalBytes = 0;
  /// A work-group of several waves holds one.
  unsigned Barriers = 16;
};

Unit describe(const MCSubtargetInfo &Gpu) {
  Unit Has;
  for (unsigned Bytes : {160 * 1024, 320 * 1024})
    if (Gpu.checkFeatures("+addressablelocalmemorysize" + std::to_string(Bytes)))
      Has.GroupLocalBytes = Bytes;
  Has.LocalBytes = Has.GroupLocalBytes;
  if (Gpu.checkFeatures("+gfx90a-insts")) {
    Has.WavesPerSimd = Has.RegisterGranule = 8;
    Has.VectorRegisters = 512;
  }
  if (AMDGPU::getIsaVersion(Gpu.getCPU()).Major < 10)
    return Has;

  Has.WaveSize = Gpu.checkFeatures("+wavefrontsize32") ? 32 : 64;
  Has.SharesScalarRegisters = false;
  const bool IsRdna1 = !Gpu.checkFeatures("+gfx10-3-insts");
  Has.WavesPerSimd = IsRdna1 ? 20 : 16;
  Has.VectorRegisters = (Gpu.checkFeatures("+allocate1_5xvgprs") ? 768 : 512) * 64 / Has.WaveSize;
  Has.RegisterGranule = Has.VectorRegisters / (IsRdna1 ? 128 : 64);
  if (!Gpu.checkFeatures("+cumode")) {
    Has.LocalBytes *= 2;
    Has.Barriers *= 2;
  }
  return Has;
}

unsigned wavesByScalarRegisters(unsigned Count) {
  return Count <= 80 ? 10 : Count <= 88 ? 9 : Count <= 100 ? 8 : 7;
}

} // namespace

Occupancy occupancy(const MCSubtargetInfo &Gpu, const Registers &Used, unsigned GroupSize,
                    uint64_t LocalBytes) {
  const Unit Has = describe(Gpu);
  Occupancy Result{Has.WavesPerSimd, Has.WavesPerSimd, ""};
  const unsigned GroupWaves = divideCeil(GroupSize, Has.WaveSize);
  const auto GroupsIn = [&](unsigned SimdWaves) { return SimdWaves * Unit::Simds / GroupWaves; };
  const auto Allow = [&](unsigned Groups, StringRef Limit) {
    if (const unsigned Waves = divideCeil(Groups * GroupWaves, Unit::Simds); Waves < Result.Waves)
      Result = {Waves, Has.WavesPerSimd, Limit};
  };
  Allow(GroupsIn(Has.WavesPerSimd), "group size");
  if (GroupWaves > 1)
    Allow(Has.Barriers, "group size");
  Allow(GroupsIn(Has.VectorRegisters / alignTo(std::max(Used.Vector, 1U), Has.RegisterGranule)),
        "VGPRs");
  if (Has.SharesScalarRegisters)
    Allow(GroupsIn(wavesByScalarRegisters(Used.Scalar)), "SGPRs");
  if (LocalBytes != 0)
    Allow(LocalBytes > Has.GroupLocalBytes ? 0 : Has.LocalBytes / LocalBytes, "local memory");
  return Result;
}

} // namespace falx::inspect

#include "runtime/programs/loading/SmallProgram.h"

namespace falx {

static constexpr std::size_t MostKernels = 64;
/// Kernels with no image for the target, such as those that call a function in another file.
static constexpr std::size_t MostJitKernels = 8;
/// NVIDIA's driver takes about a second to compile this much PTX for the first time.
static constexpr std::size_t MostCodeBytes = std::size_t{512} << 10;

std::vector<DefinedKernel> kernelsOfSmallProgram(const CodeTarget &Target) {
  if (registry::kernelCount() > MostKernels)
    return {};

  std::vector<DefinedKernel> Kernels, AheadOfTime;
  std::set<std::string> Images;
  std::size_t CodeBytes = 0;
  for (const KernelIdentity *Each : registry::allKernels()) {
    const std::optional<registry::Site> Definition = registry::definitionOf(*Each);
    const auto Native = Definition ? findNativeImage(*Definition, Target) : std::nullopt;
    if (!Definition || (Native && Native->UsesConstants))
      continue;
    Kernels.push_back({Each, *Definition});
    if (!Native)
      continue;
    AheadOfTime.push_back(Kernels.back());
    if (Images.insert(Native->Place.Checksum).second)
      CodeBytes += Native->CodeBytes;
  }
  if (CodeBytes > MostCodeBytes)
    return {};
  return Kernels.size() - AheadOfTime.size() <= MostJitKernels ? Kernels : AheadOfTime;
}

} // namespace falx

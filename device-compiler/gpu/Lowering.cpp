#include "device-compiler/gpu/Lowering.h"

#include "device-compiler/Linking.h"
#include "device-compiler/Passes.h"
#include "device-compiler/gpu/Interleave.h"

#include "falx/records.h"
#include "format/Launch.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler::gpu {

/// The library declares intrinsics as functions, and Clang takes each call of one for a barrier.
/// A loop with such a call is never unrolled.
static void forgetFalseConvergence(Function &Entry) {
  for (Instruction &I : instructions(Entry))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      Call->removeFnAttr(Attribute::Convergent);
}

unsigned maxGroupItems(const KernelTraits &Traits) {
  if (Traits.Kind == FALX_KERNEL_SINGLE_TASK)
    return 1;
  if (Traits.Kind == FALX_KERNEL_RANGE)
    return format::MaxRangeGroupSize;
  const auto [X, Y, Z] = Traits.GroupSize;
  return X ? std::min<uint64_t>(uint64_t{X} * Y * Z, format::MaxGroupSize) : format::MaxGroupSize;
}

Error lower(Unit &Work, const Vendor &Gpu) {
  Module &M = Work.M;
  lowerMaths(Work, Gpu.Maths);
  if (Error Problem = linkLibrary(M, Gpu.Library))
    return Problem;
  if (isDebugBuild(M, Work.Choices) || any_of(M, [](Function &F) { return F.hasLocalLinkage(); }))
    flatten(M);
  const bool Tune = Work.Choices.OptLevel >= 2;
  for (Kernel &K : Work.Kernels) {
    forgetFalseConvergence(*K.Entry);
    if (Tune)
      K.Facts.ItemsPerThread = chooseItemsPerThread(K);
    buildEntry(K, Gpu);
    if (Tune && K.Traits.Kind == FALX_KERNEL_ND_RANGE)
      specializeForAlignedRows(*K.Entry);
  }
  return Error::success();
}

} // namespace falx::compiler::gpu

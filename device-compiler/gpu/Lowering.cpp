#include "device-compiler/gpu/Lowering.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Linking.h"
#include "device-compiler/Passes.h"
#include "device-compiler/gpu/Interleave.h"

#include "falx/records.h"
#include "format/Launch.h"
#include "sycl/detail/device_builtins.hpp"

#include "llvm/IR/IRBuilder.h"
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

/// To SYCL a kernel's captures are private memory, but a GPU keeps them among its parameters, which
/// it takes for global memory. This corrects each test of a pointer's space.
static void countArgumentAsPrivate(Kernel &K) {
  using sycl::detail::memory_space;
  for (Instruction &I : make_early_inc_range(instructions(K.Entry))) {
    if (calledBuiltin(I) != Builtin::PointsInto)
      continue;
    const auto Space = memory_space(cast<ConstantInt>(I.getOperand(0))->getZExtValue());
    if (Space == memory_space::local)
      continue;
    IRBuilder<> Builder(&I);
    const auto Address = [&](Value *Pointer) {
      return Builder.CreatePtrToInt(Builder.CreateAddrSpaceCast(Pointer, Builder.getPtrTy()),
                                    Builder.getInt64Ty());
    };
    Value *Offset = Builder.CreateSub(Address(I.getOperand(1)), Address(K.Entry->getArg(0)));
    Value *IsCapture = Builder.CreateICmpULT(Offset, Builder.getInt64(K.Traits.ArgumentSize));
    I.replaceAllUsesWith(Builder.CreateSelect(
        IsCapture, Builder.getInt1(Space == memory_space::private_), Builder.Insert(I.clone())));
    I.eraseFromParent();
  }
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
  if (!callsOf(M, Builtin::PointsInto).empty()) {
    // A debug build still has its functions, and they cannot see the argument.
    if (isDebugBuild(M, Work.Choices))
      flatten(M);
    for_each(Work.Kernels, countArgumentAsPrivate);
  }
  if (Error Problem = linkLibrary(M, Gpu.Library))
    return Problem;
  if (isDebugBuild(M, Work.Choices) || any_of(M, [](Function &F) { return F.hasLocalLinkage(); }))
    flatten(M);
  const bool Tune = Work.Choices.OptLevel >= 2;
  for (Kernel &K : Work.Kernels) {
    forgetFalseConvergence(*K.Entry);
    if (Tune) {
      expandStructCopies(*K.Entry);
      K.Facts.ItemsPerThread = chooseItemsPerThread(K);
    }
    buildEntry(K, Gpu);
    if (Tune && K.Traits.Kind == FALX_KERNEL_ND_RANGE) {
      keepLockstepExchanges(*K.Entry);
      specializeForAlignedRows(*K.Entry);
    }
  }
  return Error::success();
}

} // namespace falx::compiler::gpu

#include "device-compiler/amd/Atomics.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace falx::compiler::amd {

/// Whether `Object` is the address that the runtime puts in one of the kernel's accessors.
static bool isAccessorData(const Value *Object, const Kernel &K) {
  if (const auto *Cast = dyn_cast<IntToPtrInst>(Object))
    Object = Cast->getOperand(0);
  const auto *Load = dyn_cast<LoadInst>(Object);
  if (!Load)
    return false;
  int64_t Offset = 0;
  const Value *Base =
      GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset, Load->getDataLayout());
  return Base == K.Entry->getArg(0) && is_contained(K.Traits.AccessorOffsets, Offset);
}

static bool goesThroughAccessor(const AtomicRMWInst &Update, const Kernel &K) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Update.getPointerOperand(), Objects, nullptr, /*MaxLookup=*/0);
  return all_of(Objects, [&](const Value *Object) { return isAccessorData(Object, K); });
}

void describeAtomics(const Kernel &K, bool AllUseDeviceMemory) {
  for (Instruction &I : instructions(K.Entry)) {
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (!Update)
      continue;
    const bool IsDeviceMemory = AllUseDeviceMemory || goesThroughAccessor(*Update, K);
    for (StringRef Promise : {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory",
                              "amdgpu.ignore.denormal.mode"})
      I.setMetadata(Promise, IsDeviceMemory ? MDNode::get(I.getContext(), {}) : nullptr);
  }
}

} // namespace falx::compiler::amd

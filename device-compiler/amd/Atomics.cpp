#include "device-compiler/amd/Atomics.h"

#include "device-compiler/Pointers.h"
#include "device-compiler/gpu/Parameters.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace falx::compiler::amd {

/// Whether `Object` is a pointer that the kernel's argument holds at one of `Offsets`.
static bool isPointerAt(const Value *Object, ArrayRef<uint32_t> Offsets) {
  if (const auto *Cast = dyn_cast<IntToPtrInst>(Object))
    Object = Cast->getOperand(0);
  const std::optional<gpu::Position> Source = gpu::positionOf(*Object);
  return Source && is_contained(Offsets, Source->second);
}

void describeAtomics(Kernel &K, const Unit &Work) {
  SmallVector<uint32_t> OnDevice(ArrayRef(K.Traits.AccessorOffsets));
  for (const auto &[Of, Value] : Work.Assumptions)
    if (Of.Kind == format::Input::IsOnDevice && Value)
      OnDevice.push_back(Of.Offset);

  for (Instruction &I : instructions(K.Entry)) {
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (!Update)
      continue;
    const auto Objects = objectsBehind(Update->getPointerOperand());
    const auto GoesThrough = [&](ArrayRef<uint32_t> Offsets) {
      return Work.Choices.UnsafeAtomics ||
             all_of(Objects, [&](const Value *Object) { return isPointerAt(Object, Offsets); });
    };
    const auto Promise = [&](StringRef Name, bool Holds) {
      I.setMetadata(Name, Holds ? MDNode::get(I.getContext(), {}) : nullptr);
    };
    const bool IsOnDevice = GoesThrough(OnDevice);
    Promise("amdgpu.no.fine.grained.memory", IsOnDevice);
    Promise("amdgpu.no.remote.memory", IsOnDevice);
    // This one changes results, so it cannot depend on the launch.
    Promise("amdgpu.ignore.denormal.mode", GoesThrough(K.Traits.AccessorOffsets));
    K.GainsFromDeviceMemory |= !IsOnDevice;
  }
}

} // namespace falx::compiler::amd

// Copies a small struct with the widest accesses, and with all its loads ahead of its stores.
// The code generators would move at most eight bytes at a time, and wait for each load in turn.
#include "device-compiler/gpu/Lowering.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace falx::compiler::gpu {

static constexpr uint64_t WordBytes = 4, WidestAccess = 16, LargestStruct = 128;

/// A copy that involves a variable or a parameter is better left for the optimiser to take apart.
static bool isWorthExpanding(const MemCpyInst &Copy) {
  const auto *Size = dyn_cast<ConstantInt>(Copy.getLength());
  return Size && Size->getZExtValue() <= LargestStruct && Size->getZExtValue() % WordBytes == 0 &&
         !Copy.isVolatile() &&
         std::min(Copy.getSourceAlign().valueOrOne(), Copy.getDestAlign().valueOrOne()) >=
             WordBytes &&
         !isa<AllocaInst, Argument>(getUnderlyingObject(Copy.getSource(), 0)) &&
         !isa<AllocaInst>(getUnderlyingObject(Copy.getDest(), 0));
}

static void expand(MemCpyInst &Copy) {
  IRBuilder<> Builder(&Copy);
  const uint64_t Size = cast<ConstantInt>(Copy.getLength())->getZExtValue();
  const auto At = [&](Value *Start, uint64_t Offset) {
    return Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Start, Offset);
  };
  const auto KeepPromises = [&](Instruction *Access) {
    Access->copyMetadata(Copy, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    return Access;
  };
  SmallVector<std::pair<uint64_t, Value *>> Pieces;
  for (uint64_t Offset = 0, Bytes = 0; Offset < Size; Offset += Bytes) {
    Bytes = std::min(bit_floor(Size - Offset), WidestAccess);
    Type *Words = FixedVectorType::get(Builder.getInt32Ty(), Bytes / WordBytes);
    const Align Alignment = commonAlignment(*Copy.getSourceAlign(), Offset);
    Pieces.push_back({Offset, KeepPromises(Builder.CreateAlignedLoad(
                                  Words, At(Copy.getRawSource(), Offset), Alignment))});
  }
  for (const auto &[Offset, Piece] : Pieces)
    KeepPromises(Builder.CreateAlignedStore(Piece, At(Copy.getRawDest(), Offset),
                                            commonAlignment(*Copy.getDestAlign(), Offset)));
  Copy.eraseFromParent();
}

void expandStructCopies(Function &Entry) {
  for (Instruction &I : make_early_inc_range(instructions(Entry)))
    if (auto *Copy = dyn_cast<MemCpyInst>(&I); Copy && isWorthExpanding(*Copy))
      expand(*Copy);
}

} // namespace falx::compiler::gpu

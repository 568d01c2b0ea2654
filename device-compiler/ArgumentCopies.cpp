#include "device-compiler/ArgumentCopies.h"

#include "device-compiler/Retarget.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace falx::compiler {
namespace {

bool isOnlyRead(const AllocaInst &Slot, const MemCpyInst &Fill) {
  SetVector<const Value *> Pointers;
  Pointers.insert(&Slot);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (const Use &Access : Pointers[Next]->uses()) {
      const auto *I = cast<Instruction>(Access.getUser());
      const bool IsGeneric = Access->getType()->getPointerAddressSpace() == GenericSpace;
      const bool Reads = isa<LoadInst>(I) || (isa<MemCpyInst>(I) && Access.getOperandNo() == 1);
      if (isa<GetElementPtrInst>(I) || (isa<AddrSpaceCastInst>(I) && !IsGeneric) ||
          (isa<PHINode, SelectInst>(I) && IsGeneric))
        Pointers.insert(I);
      else if (!Reads && I != &Fill && !I->isLifetimeStartOrEnd() &&
               !(isa<ICmpInst>(I) && IsGeneric))
        return false;
    }
  return true;
}

/// Moves the users of the private pointer `Old` to the generic `New`, and erases it.
void redirect(Instruction &Old, Value &New) {
  while (!Old.use_empty()) {
    auto *I = cast<Instruction>(Old.user_back());
    IRBuilder<> Builder(I);
    if (auto *Step = dyn_cast<GetElementPtrInst>(I)) {
      redirect(*I, *Builder.CreateGEP(Step->getSourceElementType(), &New,
                                      SmallVector<Value *>(Step->indices())));
    } else if (isa<LoadInst>(I)) {
      I->setOperand(0, &New);
    } else {
      if (auto *Copy = dyn_cast<MemCpyInst>(I))
        Builder.CreateMemCpy(Copy->getRawDest(), Copy->getDestAlign(), &New, Copy->getSourceAlign(),
                             Copy->getLength());
      else if (isa<AddrSpaceCastInst>(I))
        I->replaceAllUsesWith(&New);
      I->eraseFromParent();
    }
  }
  Old.eraseFromParent();
}

/// Returns whether it removed `Fill`.
bool forward(MemCpyInst &Fill, Argument &Bytes) {
  const DataLayout &Layout = Fill.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Fill.getRawSource()->getType()), 0);
  auto *Slot = dyn_cast<AllocaInst>(Fill.getDest());
  if (!Slot || !Slot->isStaticAlloca() ||
      Fill.getRawSource()->stripAndAccumulateConstantOffsets(Layout, Offset, true) != &Bytes ||
      !isOnlyRead(*Slot, Fill))
    return false;
  const Align Available =
      commonAlignment(Bytes.getParamAlign().valueOrOne(), Offset.getZExtValue());
  if (Available < Slot->getAlign())
    return false;

  IRBuilder<> Builder(Slot);
  Value *Source = Builder.CreateInBoundsPtrAdd(&Bytes, Builder.getInt(Offset));
  Fill.eraseFromParent();
  redirect(*Slot, *Builder.CreateAddrSpaceCast(Source, Builder.getPtrTy()));
  return true;
}

} // namespace

void forwardArgumentCopies(Function &Entry) {
  // Removing one copy can show that another comes from the argument.
  const auto Forward = [&](Instruction &I) {
    auto *Fill = dyn_cast<MemCpyInst>(&I);
    return Fill && forward(*Fill, *Entry.getArg(0));
  };
  while (any_of(instructions(Entry), Forward)) {
  }
}

} // namespace falx::compiler

// Holds masks in the form that SSE and AVX2 use.
//
// Before AVX-512 a mask is an ordinary vector. LLVM keeps one that leaves its block as bytes, and
// so packs and unpacks it at every turn of a loop. This sign-extends each comparison to the width
// of the data that masks mostly select from, does the logic and the phis on those wide vectors, and
// tests the sign again right where a mask is used.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Builder.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

bool isMask(const Value &V) {
  return V.getType()->isVectorTy() && V.getType()->isIntOrIntVectorTy(1);
}

unsigned commonestSize(const Function &F) {
  int Lead = 0;
  for (const Instruction &I : instructions(F))
    if (isa<SelectInst, CallInst>(I) && I.getType()->isVectorTy() &&
        any_of(I.operands(), [](const Value *Operand) { return isMask(*Operand); }))
      Lead += I.getType()->getScalarSizeInBits() == 64 ? 1 : -1;
  return Lead > 0 ? 64 : 32;
}

class MaskWidener {
public:
  explicit MaskWidener(Function &F) : F(F), Bits(commonestSize(F)), B(F.getContext()) {}

  void run() {
    SmallVector<Instruction *> Masks;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      for (Instruction &I : *Block)
        if (isMask(I))
          Masks.push_back(&I);
    for (Instruction *Mask : Masks)
      Wide[Mask] = widen(*Mask);
    for (Instruction *Mask : Masks)
      if (auto *Phi = dyn_cast<PHINode>(Mask))
        for (auto [Input, From] : zip(Phi->incoming_values(), Phi->blocks()))
          cast<PHINode>(Wide[Phi])->addIncoming(wide(Input), From);
    for (Instruction *Mask : Masks)
      redirectUses(*Mask);
    for (Instruction *Mask : Replaced)
      Mask->replaceAllUsesWith(PoisonValue::get(Mask->getType()));
    for (Instruction *Mask : Replaced)
      Mask->eraseFromParent();
  }

private:
  Value *wide(Value *Mask) {
    if (isa<Instruction>(Mask))
      return Wide.at(Mask);
    Builder AtStart(&*F.getEntryBlock().getFirstInsertionPt());
    return AtStart.CreateSExt(Mask, Mask->getType()->getWithNewBitWidth(Bits));
  }

  Value *widen(Instruction &Mask) {
    Type *Ty = Mask.getType()->getWithNewBitWidth(Bits);
    B.SetInsertPoint(&Mask);
    if (Value *Result = logic(Mask, Ty)) {
      Replaced.insert(&Mask);
      return Result;
    }
    B.SetInsertPoint(Mask.getNextNode());
    return B.CreateSExt(&Mask, Ty);
  }

  Value *logic(Instruction &Mask, Type *Ty) {
    using namespace PatternMatch;
    Value *X = nullptr, *Y = nullptr;
    if (isa<PHINode>(Mask))
      return B.CreatePHI(Ty, Mask.getNumOperands());
    if (match(&Mask, m_Freeze(m_Value(X))))
      return B.CreateFreeze(wide(X));
    // As a select, `X && Y` is not poison where X is false, although Y may be.
    const auto Second = [&] { return isa<SelectInst>(Mask) ? B.CreateFreeze(wide(Y)) : wide(Y); };
    if (match(&Mask, m_LogicalAnd(m_Value(X), m_Value(Y))))
      return B.CreateAnd(wide(X), Second());
    if (match(&Mask, m_LogicalOr(m_Value(X), m_Value(Y))))
      return B.CreateOr(wide(X), Second());
    if (match(&Mask, m_Xor(m_Value(X), m_Value(Y))))
      return B.CreateXor(wide(X), wide(Y));
    return nullptr;
  }

  void redirectUses(Instruction &Mask) {
    for (Use &U : make_early_inc_range(Mask.uses())) {
      auto *User = cast<Instruction>(U.getUser());
      if (Replaced.contains(User) ||
          (!Replaced.contains(&Mask) && User->getParent() == Mask.getParent()))
        continue;
      B.SetInsertPoint(User);
      U = B.CreateIsNeg(Wide[&Mask]);
    }
  }

  Function &F;
  unsigned Bits;
  Builder B;
  DenseMap<Value *, Value *> Wide;
  SmallPtrSet<Instruction *, 32> Replaced;
};

} // namespace

void widenMasks(Function &F) { MaskWidener(F).run(); }

} // namespace falx::compiler::cpu

// Moves elements between lanes, with the builtin for a sub-group's shuffle.
#include "device-compiler/Builtins.h"
#include "device-compiler/matrix/Operations.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace falx::compiler::matrix {
namespace {

Value *shuffle(Builder &B, Value *V, Value *Lane) {
  Function &Shuffle = declareBuiltin(*B.GetInsertBlock()->getModule(), Builtin::Shuffle);
  const unsigned Bits = V->getType()->getPrimitiveSizeInBits();
  Value *Whole = B.CreateBitCast(V, B.getIntNTy(Bits));
  const auto Word = [&](Value *Part) {
    Value *Moved = B.CreateCall(&Shuffle, {B.CreateZExtOrTrunc(Part, B.getInt32Ty()), Lane});
    return B.CreateZExtOrTrunc(Moved, Whole->getType());
  };
  Value *Result = Word(Whole);
  if (Bits == 64)
    Result = B.CreateOr(Result, B.CreateShl(Word(B.CreateLShr(Whole, 32)), 32));
  return B.CreateBitCast(Result, V->getType());
}

/// The first and the last slot of `From` that any lane needs for `Slot` of `To`.
std::pair<unsigned, unsigned> sourcesOf(Builder &B, unsigned Slot, const Layout &From,
                                        const Layout &To) {
  unsigned First = From.slots() - 1, Last = 0;
  for (unsigned Lane = 0; Lane < To.lanes(); ++Lane) {
    if (To.holds(B, B.getInt32(Lane), B.getInt32(Slot)) == B.getFalse())
      continue;
    Value *Source = From.slotOf(B, To.positionOf(B, B.getInt32(Lane), B.getInt32(Slot)));
    First = std::min<unsigned>(First, cast<ConstantInt>(Source)->getZExtValue());
    Last = std::max<unsigned>(Last, cast<ConstantInt>(Source)->getZExtValue());
  }
  return {First, std::max(First, Last)};
}

/// A shuffle takes the same slot from every lane, but the lanes may need different ones. So each
/// round offers one of the candidates, and a lane keeps it if it is the one it needs.
Values move(const Site &Here, const Fragment &From, const Layout &To) {
  Builder &B = Here.B;
  SmallVector<unsigned> Firsts;
  unsigned Rounds = 1;
  for (unsigned Slot = 0; Slot < To.slots(); ++Slot) {
    const auto [First, Last] = sourcesOf(B, Slot, From, To);
    Firsts.push_back(First);
    Rounds = std::max(Rounds, Last - First + 1);
  }
  const Exchange Source(B, From.Slots);
  const Values Zeros(To.slots(), Constant::getNullValue(From.Slots[0]->getType()));
  return repeat(B, Rounds, Zeros, [&](Value *Round, Values &Slots) {
    for (unsigned Slot = 0; Slot < To.slots(); ++Slot) {
      const Position At = To.positionOf(B, Here.Lane, B.getInt32(Slot));
      Value *Offered =
          B.CreateAdd(Round, B.getInt32(std::min(Firsts[Slot], From.slots() - Rounds)));
      Slots[Slot] = B.CreateSelect(B.CreateICmpEQ(Offered, From.slotOf(B, At)),
                                   Source.read(Offered, From.laneOf(B, At)), Slots[Slot]);
    }
  });
}

} // namespace

Exchange::Exchange(Builder &B, const Values &Slots) : B(B), Each(Slots[0]->getType()) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Array = Builder(&Entry, Entry.begin()).CreateAlloca(ArrayType::get(Each, Slots.size()));
  for (const auto [Slot, Held] : enumerate(Slots))
    B.CreateStore(Held, B.CreateConstInBoundsGEP1_32(Each, Array, Slot));
}

Value *Exchange::read(Value *Slot, Value *Lane) const {
  Value *Own = B.CreateLoad(Each, B.CreateInBoundsGEP(Each, Array, Slot));
  return Lane ? shuffle(B, Own, Lane) : Own;
}

Values repeat(Builder &B, unsigned Count, const Values &Carried,
              function_ref<void(Value *, Values &)> Round) {
  Instruction *Next = &*B.GetInsertPoint();
  BasicBlock *Before = B.GetInsertBlock();
  const auto [Inside, Number] =
      SplitBlockAndInsertSimpleForLoop(B.getInt32(Count), Next->getIterator());
  BasicBlock *Body = Inside->getParent();
  Values Starts;
  B.SetInsertPoint(Body, Body->begin());
  for (Value *Each : Carried)
    Starts.push_back(B.CreatePHI(Each->getType(), 2));

  Values Ends = Starts;
  B.SetInsertPoint(Inside);
  B.SetCurrentDebugLocation(Next->getDebugLoc());
  Round(Number, Ends);
  for (const auto [Start, First, End] : zip(Starts, Carried, Ends)) {
    cast<PHINode>(Start)->addIncoming(First, Before);
    cast<PHINode>(Start)->addIncoming(End, Body);
  }
  B.SetInsertPoint(Next);
  return Ends;
}

Fragment rearrange(const Site &Here, const Fragment &From, const Layout &To) {
  const bool Stays = static_cast<const Spread &>(From) == To;
  Fragment Result{To, Stays ? From.Slots : move(Here, From, To)};
  for (Value *&Each : Result.Slots) {
    Each = convert(Here.B, Each, From.Of.element, To.Of.element);
    // A number that is too large for an integer type becomes poison.
    if (To.hasPadding() && isa<FPToSIInst, FPToUIInst>(Each))
      Each = Here.B.CreateFreeze(Each);
  }
  return Result;
}

} // namespace falx::compiler::matrix

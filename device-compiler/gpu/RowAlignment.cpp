// Lets a tiled kernel read a row of local memory 16 bytes at a time.
//
// The width of a local accessor is only known at the launch, so no row but the first has a known
// alignment. A kernel that walks along rows gets a second copy for widths that are a multiple of
// four, as nearly all unpadded tiles are.
#include "device-compiler/Retarget.h"
#include "device-compiler/gpu/Lowering.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr unsigned WidthMultiple = 4;
/// A copy of a longer kernel costs too much compile time.
constexpr unsigned MaxInstructions = 2000;
constexpr unsigned MaxDepth = 12;

using Widths = SmallSetVector<Instruction *, 4>;

/// Whether `V` comes from the entry's parameters alone.
bool isParameter(const Value *V) {
  if (isa<Argument, ConstantInt>(V))
    return true;
  const auto *I = dyn_cast<Instruction>(V);
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return isa<Argument>(Load->getOperand(0)->stripInBoundsConstantOffsets()) &&
           isParameter(Load->getOperand(0));
  return I && (isa<CastInst, GetElementPtrInst>(I) || I->getOpcode() == Instruction::And) &&
         all_of(I->operands(), isParameter);
}

/// Whether `V`, a part of an address, picks its column by a constant or a loop counter. Adds the
/// width of its rows to `Found`.
bool walksAlongRow(Value *V, Widths &Found, unsigned Depth = 0) {
  if (V->getType()->isPointerTy() && isa<Constant>(V))
    return V->stripPointerCasts()->getType()->getPointerAddressSpace() == LocalSpace;
  if (V->getType()->isIntegerTy() && (isa<PHINode>(V) || isParameter(V)))
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return false;
  if (I->getOpcode() == Instruction::Mul)
    for (Value *Factor : I->operands())
      if (isa<Instruction>(Factor) && isParameter(Factor)) {
        Found.insert(cast<Instruction>(Factor));
        return true;
      }
  return isa<GetElementPtrInst, CastInst, BinaryOperator>(I) &&
         all_of(I->operands(), [&](Value *Part) { return walksAlongRow(Part, Found, Depth + 1); });
}

Widths findWidths(Function &Entry) {
  Widths All;
  for (Instruction &I : instructions(Entry))
    if (Widths Found; isa<LoadInst>(I) && walksAlongRow(I.getOperand(0), Found))
      All.insert_range(Found);
  return All;
}

void hoist(Value *Parameter, BasicBlock &Prologue) {
  auto *I = dyn_cast<Instruction>(Parameter);
  if (!I || I->getParent() == &Prologue)
    return;
  for (Value *Operand : I->operands())
    hoist(Operand, Prologue);
  I->moveBefore(Prologue.getTerminator()->getIterator());
}

Value *hideFromOptimizer(IRBuilder<> &Builder, Value *Flag) {
  Constant *NoText = ConstantPointerNull::get(Builder.getPtrTy());
  return Builder.CreateIntrinsic(Intrinsic::annotation, {Flag->getType(), NoText->getType()},
                                 {Flag, NoText, NoText, Builder.getInt32(0)});
}

} // namespace

void specializeForAlignedRows(Function &Entry) {
  BasicBlock &Prologue = Entry.front();
  BasicBlock *Body = Prologue.getSingleSuccessor();
  if (!Body || Entry.getInstructionCount() > MaxInstructions)
    return;
  const Widths Found = findWidths(Entry);
  if (Found.empty())
    return;

  IRBuilder<> Builder(Prologue.getTerminator());
  ValueToValueMapTy InCopy;
  Value *AllAligned = Builder.getTrue();
  for (Instruction *Width : Found) {
    hoist(Width, Prologue);
    Value *Mask = ConstantInt::getSigned(Width->getType(), -int{WidthMultiple});
    InCopy[Width] = Builder.CreateAnd(Width, Mask);
    Value *Excess = Builder.CreateAnd(Width, WidthMultiple - 1);
    AllAligned = Builder.CreateAnd(AllAligned, Builder.CreateIsNull(Excess));
  }

  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : to_vector(make_pointer_range(drop_begin(Entry)))) {
    Copies.push_back(CloneBasicBlock(Block, InCopy, ".aligned", &Entry));
    InCopy[Block] = Copies.back();
  }
  remapInstructionsInBlocks(Copies, InCopy);
  // If the optimiser saw that the masks change nothing in the copy, it would drop them.
  Builder.CreateCondBr(hideFromOptimizer(Builder, AllAligned), cast<BasicBlock>(InCopy[Body]),
                       Body);
  Prologue.getTerminator()->eraseFromParent();
}

} // namespace falx::compiler::gpu

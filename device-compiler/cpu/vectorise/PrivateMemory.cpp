// Gives each lane of a gang its own copy of the variables that could not become registers.
//
// Each variable grows by the gang's width. If its address is only used to load and store, the
// lanes' copies are interleaved: it is cut into pieces that no access splits, and the lanes' copies
// of each piece lie side by side. Lanes that use the same index then make one vector access. If the
// address goes anywhere else, each lane gets a whole copy, one after another.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/vectorise/Widener.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// All that touches a variable whose address goes nowhere else.
struct Accesses {
  SmallSetVector<Value *, 16> Pointers;
  SmallSetVector<Instruction *, 16> Scalars;
  SmallSetVector<MemIntrinsic *, 4> Blocks;
  /// Every access covers whole, aligned pieces of this size.
  uint64_t Grain = 8;

  static std::optional<Accesses> of(AllocaInst &Variable) {
    Accesses Found;
    Found.Grain = std::min(Found.Grain, Variable.getAlign().value());
    Found.Pointers.insert(&Variable);
    for (size_t I = 0; I < Found.Pointers.size(); ++I)
      for (Use &U : Found.Pointers[I]->uses())
        if (!Found.add(U))
          return std::nullopt;
    for (Value *Pointer : Found.Pointers)
      for (Value *Source : cast<Instruction>(Pointer)->operands())
        if (Source->getType()->isPointerTy() && !Found.Pointers.contains(Source))
          return std::nullopt;
    return Found;
  }

private:
  void divides(uint64_t Bytes) { Grain = MinAlign(Grain, Bytes); }

  bool add(Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, PHINode, SelectInst>(I)) {
      Pointers.insert(I);
      return true;
    }
    if (auto *Block = dyn_cast<MemIntrinsic>(I)) {
      const auto *Length = dyn_cast<ConstantInt>(Block->getLength());
      if (!Length || Length->isZero() || !isa<MemSetInst, MemCpyInst>(I))
        return false;
      divides(Length->getZExtValue());
      divides(Block->getParamAlign(U.getOperandNo()).valueOrOne().value());
      Blocks.insert(Block);
      return true;
    }
    if (!isa<LoadInst, StoreInst>(I))
      return isa<ICmpInst>(I);
    if (U.getOperandNo() != isa<StoreInst>(I) || I->isAtomic() || !isPackable(getLoadStoreType(I)))
      return false;
    divides(I->getDataLayout().getTypeStoreSize(getLoadStoreType(I)));
    divides(getLoadStoreAlignment(I).value());
    Scalars.insert(I);
    return true;
  }
};

/// Replaces a memset or memcpy with a loop over its pieces.
void expand(MemIntrinsic &Block, uint64_t Grain) {
  Builder B(&Block);
  Type *Piece = B.getIntNTy(Grain * 8);
  const uint64_t Count = cast<ConstantInt>(Block.getLength())->getZExtValue() / Grain;
  const auto [Inside, Index] =
      SplitBlockAndInsertSimpleForLoop(B.getInt64(Count), Block.getIterator());
  B.SetInsertPoint(Inside);
  const auto Aligned = [&](MaybeAlign Given) { return commonAlignment(Given.valueOrOne(), Grain); };
  Value *Data = nullptr;
  if (auto *Copy = dyn_cast<MemCpyInst>(&Block))
    Data = B.CreateAlignedLoad(Piece, B.CreateGEP(Piece, Copy->getRawSource(), Index),
                               Aligned(Copy->getSourceAlign()));
  else
    Data = B.CreateMul(B.CreateZExt(cast<MemSetInst>(Block).getValue(), Piece),
                       ConstantInt::get(Piece, APInt::getSplat(Grain * 8, APInt(8, 1))));
  B.CreateAlignedStore(Data, B.CreateGEP(Piece, Block.getRawDest(), Index),
                       Aligned(Block.getDestAlign()));
  Block.eraseFromParent();
}

/// Piece i of lane l goes to place i * Width + l, so lanes that use one index make a vector.
void interleave(Instruction &Access, AllocaInst &Variable, uint64_t Grain, const Gang &G) {
  Builder B(&Access);
  Type *Ty = getLoadStoreType(&Access);
  const uint64_t Bytes = Access.getDataLayout().getTypeStoreSize(Ty);
  Type *Piece = Bytes == Grain ? Ty : B.getIntNTy(Grain * 8), *Whole = B.getIntNTy(Bytes * 8);
  Value *Offset = B.CreatePtrDiff(B.getInt8Ty(), getLoadStorePointerOperand(&Access), &Variable);
  Value *Row = B.CreatePtrAdd(&Variable, B.CreateMul(Offset, B.getInt64(G.Width)));
  Value *Own = B.CreateGEP(Piece, Row, B.CreateZExt(G.get(param::Lane), B.getInt64Ty()));
  Value *Result = nullptr;
  for (uint64_t At = 0; At < Bytes; At += Grain) {
    Value *Address = B.CreateConstGEP1_64(B.getInt8Ty(), Own, At * G.Width);
    if (auto *Store = dyn_cast<StoreInst>(&Access)) {
      Value *Data = Store->getValueOperand();
      if (Piece != Ty)
        Data = B.CreateTrunc(B.CreateLShr(B.CreateBitOrPointerCast(Data, Whole), At * 8), Piece);
      markLanesOwn(*B.CreateAlignedStore(Data, Address, Align(Grain)));
      continue;
    }
    LoadInst *Load = B.CreateAlignedLoad(Piece, Address, Align(Grain));
    markLanesOwn(*Load);
    Value *Data = Piece == Ty ? Load : B.CreateShl(B.CreateZExt(Load, Whole), At * 8);
    Result = Result ? B.CreateOr(Result, Data) : Data;
  }
  if (Result)
    Access.replaceAllUsesWith(B.CreateBitOrPointerCast(Result, Ty));
  Access.eraseFromParent();
}

} // namespace

void spreadPrivateMemory(Gang &G) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : G.Body->getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
  for (AllocaInst *Variable : Variables)
    Variable->moveBefore(G.Body->getEntryBlock().begin());
  for (AllocaInst *Variable : Variables)
    if (const std::optional<Accesses> Found = Accesses::of(*Variable))
      for (MemIntrinsic *Block : Found->Blocks)
        expand(*Block, Found->Grain);

  for (AllocaInst *Variable : Variables) {
    const uint64_t Bytes =
        alignTo(*Variable->getAllocationSize(G.Body->getDataLayout()), Variable->getAlign());
    Builder B(&*G.Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (const std::optional<Accesses> Found = Accesses::of(*Variable)) {
      for (Instruction *Access : Found->Scalars)
        interleave(*Access, *Variable, Found->Grain, G);
    } else {
      Value *Lane = B.CreateZExt(G.get(param::Lane), B.getInt64Ty());
      Value *Own = B.CreatePtrAdd(Variable, B.CreateMul(Lane, B.getInt64(Bytes)));
      Variable->replaceUsesWithIf(Own, [&](Use &U) { return U.getUser() != Own; });
    }
    Variable->setAllocatedType(ArrayType::get(B.getInt8Ty(), Bytes * G.Width));
    Variable->setOperand(0, B.getInt32(1));
    Variable->setAlignment(std::max(Variable->getAlign(), Align(SharedAlignment)));
  }
}

} // namespace falx::compiler::cpu

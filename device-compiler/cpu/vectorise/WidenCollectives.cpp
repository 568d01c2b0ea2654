// Collectives within a gang, which are operations on vectors.
//
// Inactive lanes are first given the operation's identity. A reduction then halves the vector until
// one element is left, a scan takes a step for each bit of the lane's number, and a shuffle is a
// permutation. The lanes run in step, so a barrier among them alone needs no code.
#include "device-compiler/cpu/common/Operation.h"
#include "device-compiler/cpu/vectorise/Widener.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;

namespace falx::compiler::cpu {

Value *Widener::collective(CallInst &Call, Mask Active) {
  const Builtin Which = calledBuiltin(Call);
  if (Which == Builtin::Barrier) {
    if (teamOf(Call) == Team::WorkGroup)
      callBarrier(B, Team::WorkGroup);
    return nullptr;
  }
  assert(teamOf(Call) == Team::SubGroup && "lowerCollectives leaves only those within a gang");
  if (Which == Builtin::Ballot) {
    Value *Votes = B.CreateAnd(B.CreateFreeze(vector(Call.getArgOperand(0))), Active.Lanes);
    return B.CreateZExt(makeMask(Votes).Bits, Call.getType());
  }
  if (Which == Builtin::Shuffle || Which == Builtin::Broadcast) {
    Value *Data = B.CreateFreeze(vector(Call.getArgOperand(Call.arg_size() - 2)));
    Value *Source = Call.getArgOperand(Call.arg_size() - 1);
    if (!Flow.shape(&Call).isUniform())
      return permute(Data, B.CreateAnd(vector(Source), Width - 1));
    Value *Leader = B.CreateBinaryIntrinsic(Intrinsic::cttz, Active.Bits, B.getTrue());
    return B.CreateExtractElement(Data, B.CreateAnd(lane(Source, Leader), Width - 1));
  }

  const Operation Op = Operation::of(Call);
  Constant *Identity = Op.identity(wide(Call.getType()));
  Value *Data = blend(Active, vector(Call.getArgOperand(3)), Identity);
  const auto Kind = constantArgument<Collective>(Call, 1);
  if (Kind == Collective::Reduce)
    return Op.reduce(B, Data);
  Value *Scan = Op.inclusiveScan(B, Data);
  return Kind == Collective::InclusiveScan ? Scan : shiftUp(B, Scan, Identity);
}

// The optimiser turns either form into a fixed shuffle when it finds that the sources are constant.
Value *Widener::permute(Value *Vector, Value *Sources) {
  const unsigned Length = std::min(Width, vectorBits(Level) / 32);
  if (Length < 8) {
    Value *Result = PoisonValue::get(Vector->getType());
    for (unsigned Lane = 0; Lane < Width; ++Lane)
      Result = B.CreateInsertElement(
          Result, B.CreateExtractElement(Vector, B.CreateExtractElement(Sources, Lane)), Lane);
    return Result;
  }
  const auto Piece = [&](Value *Of, unsigned From) {
    return B.CreateShuffleVector(Of, createSequentialMask(From, Length, 0));
  };
  const auto Id = Length == 8 ? Intrinsic::x86_avx2_permd : Intrinsic::x86_avx512_permvar_si_512;
  Sources = isa<Constant>(Sources) ? Sources : B.CreateFreeze(Sources);
  SmallVector<Value *> Pieces;
  for (unsigned To = 0; To < Width; To += Length) {
    Value *Indices = Piece(Sources, To), *Result = nullptr;
    for (unsigned From = 0; From < Width; From += Length) {
      Value *Picked = B.CreateIntrinsic(Id, {}, {Piece(Vector, From), Indices});
      Value *Reaches = B.CreateICmpSGE(Indices, ConstantInt::get(Indices->getType(), From));
      Result = Result ? B.CreateSelect(Reaches, Picked, Result) : Picked;
    }
    Pieces.push_back(Result);
  }
  return Pieces.size() == 1 ? Pieces[0] : concatenateVectors(B, Pieces);
}

} // namespace falx::compiler::cpu

// Lowers collectives among gangs to barriers.
//
// The gangs of a team run one after another on one thread. So each gang adds its part to a slot
// that they share, and comes to a barrier, after which all can read the result. A broadcast and a
// ballot are reductions with "or". A scan passes its running total from each gang to the next, and
// needs the barrier only to reset that total.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/common/Operation.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

class CollectiveLowering {
public:
  CollectiveLowering(Gang &G, unsigned SubGroupSize)
      : G(G), SubGroupSize(SubGroupSize), B(G.Body->getContext()) {}

  void run() {
    for (CallInst *Call : builtinCalls(*G.Body)) {
      const std::optional<Team> Of = teamOf(*Call);
      if (!Of || calledBuiltin(*Call) == Builtin::Barrier || (Of == Team::SubGroup && G.Width > 1))
        continue;
      Scope = *Of;
      B.SetInsertPoint(Call);
      replaceCall(*Call, lower(calledBuiltin(*Call), *Call));
    }
  }

private:
  Value *lower(Builtin Which, CallInst &Call) {
    if (Which == Builtin::Shuffle)
      return shuffle(Call.getArgOperand(0), Call.getArgOperand(1));
    if (Which == Builtin::Ballot) {
      Value *Bit = B.CreateZExt(Call.getArgOperand(0), Call.getType());
      return reduce({Combiner::Or, false}, B.CreateShl(Bit, B.CreateZExt(id(), Call.getType())));
    }
    if (Which == Builtin::Broadcast) {
      Value *IsSource = B.CreateICmpEQ(id(), Call.getArgOperand(2));
      return reduce({Combiner::Or, false},
                    B.CreateSelect(IsSource, Call.getArgOperand(1), B.getInt64(0)));
    }
    if (constantArgument<Collective>(Call, 1) == Collective::Reduce)
      return reduce(Operation::of(Call), Call.getArgOperand(3));
    return scan(Call);
  }

  Value *id() {
    Value *Linear = G.get(param::Linear);
    return Scope == Team::WorkGroup ? Linear : B.CreateAnd(Linear, SubGroupSize - 1);
  }

  /// A barrier follows each collective, so all those of one type can use one slot.
  uint64_t slot(Constant *Reset) {
    for (const SharedSlot &Slot : G.Shared)
      if (Slot.Scope == Scope && Slot.Reset == Reset)
        return Slot.Offset;
    return G.share(Scope, Reset->getType(), Reset);
  }

  Value *element(unsigned Side, uint64_t Slot, Type *Ty, Value *Index) {
    return B.CreateInBoundsGEP(Ty, B.offset(G.get(Side), Slot),
                               B.CreateZExt(Index, B.getInt64Ty()));
  }

  /// The slot has a total for each lane, so a gang adds its part with one vector operation. The
  /// totals are combined after the barrier.
  Value *reduce(Operation Op, Value *V) {
    Type *Ty = V->getType();
    auto *Totals = FixedVectorType::get(Ty, G.Width);
    const uint64_t Slot = slot(Op.identity(Totals));
    Value *Own = element(param::After, Slot, Ty, G.get(param::Lane));
    LoadInst *Total = B.CreateLoad(Ty, Own);
    markLanesOwn(*Total);
    markLanesOwn(*B.CreateStore(Op.apply(B, Total, V), Own));
    callBarrier(B, Scope);
    return Op.reduce(B, B.CreateAlignedLoad(Totals, B.offset(G.get(param::Before), Slot),
                                            Align(SharedAlignment)));
  }

  Value *scan(CallInst &Call) {
    G.Ordered = true;
    const Operation Op = Operation::of(Call);
    const bool Inclusive = constantArgument<Collective>(Call, 1) == Collective::InclusiveScan;
    Value *V = Call.getArgOperand(3);
    Value *Carry = B.offset(G.get(param::After), slot(Op.identity(V->getType())));
    Value *Result = B.CreateLoad(V->getType(), Carry);
    if (G.Width > 1) {
      auto *WithinGang = cast<CallInst>(B.Insert(Call.clone()));
      WithinGang->setArgOperand(0, B.getInt32(unsigned(Team::SubGroup)));
      Result = Op.apply(B, Result, WithinGang);
    } else if (Inclusive) {
      Result = Op.apply(B, Result, V);
    }
    // Of a gang's stores to one address, the last lane's stays.
    B.CreateStore(Inclusive ? Result : Op.apply(B, Result, V), Carry);
    callBarrier(B, Scope);
    return Result;
  }

  Value *shuffle(Value *V, Value *Source) {
    Type *Ty = V->getType();
    const uint64_t Slot = slot(Constant::getNullValue(FixedVectorType::get(Ty, SubGroupSize)));
    B.CreateStore(V, element(param::After, Slot, Ty, id()));
    callBarrier(B, Scope);
    return B.CreateLoad(Ty,
                        element(param::Before, Slot, Ty, B.CreateAnd(Source, SubGroupSize - 1)));
  }

  Gang &G;
  unsigned SubGroupSize;
  Builder B;
  Team Scope = Team::WorkGroup;
};

} // namespace

void lowerCollectives(Gang &G, unsigned SubGroupSize) { CollectiveLowering(G, SubGroupSize).run(); }

} // namespace falx::compiler::cpu

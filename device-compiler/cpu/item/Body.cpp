// Turns a kernel into the function of one work-item.
//
// The kernel's code moves into a function that takes the work-item's ids as parameters. Each
// builtin that asks for an id becomes arithmetic on those, and each that asks for a size becomes a
// load from the grid. A collective stays a call for later steps, unless its team is a single
// work-item.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/common/GridReader.h"
#include "device-compiler/cpu/common/Operation.h"
#include "format/Launch.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

Function *declareBodyOf(const Kernel &K) {
  LLVMContext &Context = K.Entry->getContext();
  Function *Body = declareBody(*K.Entry->getParent(), K.Entry->getName() + ".item");
  Body->addFnAttrs(AttrBuilder(Context, K.Entry->getAttributes().getFnAttrs()));
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoReturn, Attribute::NoSync})
    Body->removeFnAttr(Kind);

  for (Argument &Parameter : Body->args())
    Parameter.addAttr(Attribute::NoUndef);
  const auto Constant = [&](unsigned Parameter, uint64_t Bytes, unsigned Alignment) {
    Body->addParamAttrs(Parameter, AttrBuilder(Context)
                                       .addAttribute(Attribute::NoAlias)
                                       .addAttribute(Attribute::ReadOnly)
                                       .addDereferenceableAttr(Bytes)
                                       .addAlignmentAttr(Alignment));
  };
  Constant(param::Argument, K.Traits.ArgumentSize, std::max(16U, K.Traits.ArgumentAlignment));
  Constant(param::Grid, sizeof(format::Grid), alignof(format::Grid));
  Body->addParamAttr(param::LocalMemory, Attribute::getWithAlignment(Context, Align(4096)));
  const ConstantRange Ids(APInt(32, 0), APInt(32, format::MaxGroupSize));
  for (unsigned Parameter = param::Local; Parameter <= param::Lane; ++Parameter)
    Body->addParamAttr(Parameter, Attribute::get(Context, Attribute::Range, Ids));
  return Body;
}

/// Lanes run in step, so a collective over some of them is the sub-group's own over those that are
/// active. Returns whether there was any.
bool widenToSubGroups(Function &Body) {
  bool Found = false;
  for (CallInst *Call : builtinCalls(Body)) {
    const Builtin Which = calledBuiltin(*Call);
    if (factsOf(Which).CalledBy != Callers::SomeLanes)
      continue;
    Found = true;
    Builder B(Call);
    const auto Whole = [&](Builtin Other, ArrayRef<Value *> Arguments) {
      return B.CreateCall(&declareBuiltin(*Body.getParent(), Other), Arguments);
    };
    Value *Result = nullptr;
    if (Which == Builtin::BarrierAmong)
      callBarrier(B, Team::SubGroup);
    else if (Which == Builtin::ShuffleAmong)
      Result = Whole(Builtin::Shuffle, {Call->getArgOperand(1), Call->getArgOperand(2)});
    else if (Which == Builtin::BallotAmong)
      Result = B.CreateAnd(Whole(Builtin::Ballot, Call->getArgOperand(1)), Call->getArgOperand(0));
    else if (Which == Builtin::ActiveLanes)
      Result = Whole(Builtin::Ballot, B.getTrue());
    else
      llvm_unreachable("a builtin for some lanes has no case here");
    replaceCall(*Call, Result);
  }
  return Found;
}

class BuiltinLowering {
public:
  BuiltinLowering(Kernel &K, Function &Body)
      : K(K), Body(Body), B(Body.getContext()),
        Grid(B, Body.getArg(param::Grid), K.Traits.Dimensions, K.Traits.GroupSize) {}

  Item run() {
    const bool SplitsSubGroups = widenToSubGroups(Body);
    for (CallInst *Call : builtinCalls(Body)) {
      B.SetInsertPoint(Call);
      if (calledBuiltin(*Call) == Builtin::Exit)
        Exits.push_back(Call);
      else if (const std::optional<Team> Scope = teamOf(*Call); Scope && isAlone(*Scope))
        replaceCall(*Call, alone(*Call));
      else if (Value *Result = lower(*Call))
        replaceCall(*Call, Result);
    }
    finish();
    return Item{&Body, InspectsPointers, SplitsSubGroups};
  }

private:
  Value *get(unsigned Parameter) const { return Body.getArg(Parameter); }
  bool isNdRange() const { return K.Traits.Kind == FALX_KERNEL_ND_RANGE; }

  bool isAlone(Team Scope) const {
    return !isNdRange() || K.Traits.GroupSize == std::array{1U, 1U, 1U} ||
           (Scope == Team::SubGroup && K.Facts.SubGroupSize == 1);
  }

  /// The result of a collective in a team of one.
  Value *alone(CallInst &Call) {
    switch (calledBuiltin(Call)) {
    case Builtin::Barrier:
      return nullptr;
    case Builtin::Ballot:
      return B.CreateZExt(Call.getArgOperand(0), Call.getType());
    case Builtin::Shuffle:
      return Call.getArgOperand(0);
    case Builtin::Broadcast:
      return Call.getArgOperand(1);
    default:
      assert(isCollective(calledBuiltin(Call)) && "a team's builtin has no case here");
      if (constantArgument<Collective>(Call, 1) == Collective::ExclusiveScan)
        return Operation::of(Call).identity(Call.getType());
      return Call.getArgOperand(3);
    }
  }

  /// Null for a builtin that a later step lowers.
  Value *lower(CallInst &Call) {
    switch (const Builtin Which = calledBuiltin(Call)) {
    case Builtin::GlobalId:
    case Builtin::GlobalSize:
    case Builtin::GlobalOffset:
    case Builtin::GroupId:
    case Builtin::GroupCount:
    case Builtin::LocalId:
    case Builtin::GroupSize:
      return alongAnyAxis(Which, Call.getArgOperand(0));
    case Builtin::SubGroupMaxSize:
      return B.getInt32(K.Facts.SubGroupSize);
    case Builtin::SubGroupId:
      return B.CreateLShr(get(param::Linear), Log2_32(K.Facts.SubGroupSize));
    case Builtin::LaneId:
      return B.CreateAnd(get(param::Linear), K.Facts.SubGroupSize - 1);
    case Builtin::LocalMemory:
      return get(param::LocalMemory);
    case Builtin::StaticLocalMemory:
      return staticLocalMemory(Call);
    case Builtin::PointsInto:
      return pointsInto(Call);
    case Builtin::Clock:
      return B.CreateIntrinsic(Intrinsic::readcyclecounter, {});
    case Builtin::Log:
      return Grid.log();
    default:
      return nullptr;
    }
  }

  Value *alongAnyAxis(Builtin Which, Value *Axis) {
    if (auto *Known = dyn_cast<ConstantInt>(Axis))
      return alongAxis(Which, Known->getLimitedValue(2));
    Value *Result = alongAxis(Which, 0);
    for (unsigned Other : {1, 2}) {
      Value *IsOther = B.CreateICmpEQ(Axis, B.getInt32(Other));
      Result = B.CreateSelect(IsOther, alongAxis(Which, Other), Result);
    }
    return Result;
  }

  Value *alongAxis(Builtin Which, unsigned Axis) {
    const bool Used = Axis < K.Traits.Dimensions;
    Value *Local = Used && K.Traits.GroupSize[Axis] != 1 ? get(param::Local + Axis) : B.getInt32(0);
    if (Which == Builtin::LocalId)
      return Local;
    if (Which == Builtin::GlobalId) {
      if (!Used)
        return B.getInt64(0);
      if (!isNdRange())
        Local = Axis == 0 ? get(param::Lane) : B.getInt32(0);
      return B.CreateAdd(get(param::Origin + Axis), B.CreateZExt(Local, B.getInt64Ty()), "",
                         /*HasNUW=*/true, /*HasNSW=*/true);
    }
    if (Which == Builtin::GroupId)
      return Used ? get(param::Group + Axis) : B.getInt64(0);
    if (Which == Builtin::GroupSize)
      return Grid.groupSize(Axis);
    if (Which == Builtin::GlobalOffset)
      return Grid.offset(Axis);
    Value *Extent = Grid.extent(Axis);
    if (Which == Builtin::GlobalSize && isNdRange())
      return B.CreateNUWMul(Extent, B.CreateZExt(Grid.groupSize(Axis), B.getInt64Ty()));
    return Extent;
  }

  /// Static local memory grows down from the end, since local accessors start at zero.
  Value *staticLocalMemory(CallInst &Call) {
    uint32_t &Used = K.Facts.StaticLocalBytes;
    Used = std::min<uint64_t>(UINT32_MAX, alignTo(Used + constantArgument<uint64_t>(Call, 0),
                                                  constantArgument<uint64_t>(Call, 1)));
    return B.offset(get(param::LocalMemory), uint64_t{format::CpuLocalBytes} - Used);
  }

  Value *pointsInto(CallInst &Call) {
    enum class Space : unsigned { Global, Local, Private };
    const auto Within = [&](unsigned Base, Value *Bytes) {
      Value *Address = B.CreatePtrToInt(Call.getArgOperand(1), B.getInt64Ty());
      return B.CreateICmpULT(B.CreateSub(Address, B.CreatePtrToInt(get(Base), B.getInt64Ty())),
                             Bytes);
    };
    const auto Wanted = constantArgument<Space>(Call, 0);
    Value *Local = Within(param::LocalMemory, B.getInt64(format::CpuLocalBytes));
    if (Wanted == Space::Local)
      return Local;
    InspectsPointers = true;
    Value *InWorkspace = Within(param::LocalMemory, get(param::WorkspaceBytes));
    Value *Own =
        B.CreateOr(InWorkspace, Within(param::Argument, B.getInt64(K.Traits.ArgumentSize)));
    return Wanted == Space::Global ? B.CreateNot(Own) : B.CreateXor(Own, Local);
  }

  /// Makes each return, and each exit after a failed assertion, say that the item has finished.
  void finish() {
    const auto ReturnAt = [&](Instruction *End) {
      B.SetInsertPoint(End);
      B.CreateRet(B.getInt32(Finished));
      End->eraseFromParent();
    };
    for (BasicBlock &Block : Body)
      if (isa<ReturnInst>(Block.getTerminator()))
        ReturnAt(Block.getTerminator());
    for (CallInst *Exit : reverse(Exits)) {
      BasicBlock *Block = Exit->getParent();
      changeToUnreachable(Exit);
      ReturnAt(Block->getTerminator());
    }
    removeUnreachableBlocks(Body);
  }

  Kernel &K;
  Function &Body;
  Builder B;
  GridReader Grid;
  SmallVector<CallInst *> Exits;
  bool InspectsPointers = false;
};

} // namespace

Item makeBody(Kernel &K) {
  Function *Body = declareBodyOf(K);
  Body->splice(Body->end(), K.Entry);
  Body->setSubprogram(K.Entry->getSubprogram());
  K.Entry->getArg(0)->replaceAllUsesWith(Body->getArg(param::Argument));
  std::exchange(K.Entry, nullptr)->eraseFromParent();

  // Variables are about to move, and these markers may only name stack slots.
  for (Instruction &I : make_early_inc_range(instructions(Body)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
  return BuiltinLowering(K, *Body).run();
}

} // namespace falx::compiler::cpu

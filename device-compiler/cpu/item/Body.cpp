// Turns a kernel into the function of one work-item, whose ids are parameters.
#include "device-compiler/Diagnostics.h"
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

Function *declareBody(const Kernel &K) {
  LLVMContext &Context = K.Entry->getContext();
  SmallVector<Type *> Types(param::Group, PointerType::get(Context, 0));
  Types.resize(param::Local, Type::getInt64Ty(Context));
  Types.resize(param::Count, Type::getInt32Ty(Context));
  Function *Body =
      Function::Create(FunctionType::get(Type::getInt32Ty(Context), Types, false),
                       GlobalValue::InternalLinkage, K.Traits.Name + ".item", K.Entry->getParent());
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

/// How many of the builtin's leading arguments must be constants.
unsigned constantArguments(StringRef Name) {
  if (Name.starts_with("collective_"))
    return 3;
  if (Name == "static_local_memory")
    return 2;
  return is_contained({"barrier", "broadcast", "points_into", "native_f32"}, Name);
}

class BuiltinLowering {
public:
  BuiltinLowering(Kernel &K, Function &Body)
      : K(K), Body(Body), B(Body.getContext()),
        Grid(B, Body.getArg(param::Grid), K.Traits.Dimensions, K.Traits.GroupSize) {}

  Expected<Item> run() {
    for (CallInst *Call : builtinCalls(Body)) {
      const StringRef Name = builtinName(*Call);
      for (unsigned I = 0; I < constantArguments(Name); ++I)
        if (!isa<ConstantInt>(Call->getArgOperand(I)))
          return failure("in the kernel " + readable(K.Traits.Name) + ", argument " + Twine(I + 1) +
                         " of __falx_" + Name + " must be a constant");
      B.SetInsertPoint(Call);
      if (Name == "exit")
        Exits.push_back(Call);
      else if (const std::optional<Team> Scope = teamOf(*Call); Scope && isAlone(*Scope))
        replaceCall(*Call, alone(Name, *Call));
      else if (Value *Result = lower(Name, *Call))
        replaceCall(*Call, Result);
    }
    finish();
    return Item{&Body, InspectsPointers};
  }

private:
  Value *get(unsigned Parameter) const { return Body.getArg(Parameter); }
  bool isNdRange() const { return K.Traits.Kind == FALX_KERNEL_ND_RANGE; }

  bool isAlone(Team Scope) const {
    return !isNdRange() || K.Traits.GroupSize == std::array{1U, 1U, 1U} ||
           (Scope == Team::SubGroup && K.Facts.SubGroupSize == 1);
  }

  /// The result of a collective in a team of one.
  Value *alone(StringRef Name, CallInst &Call) {
    if (Name == "barrier")
      return nullptr;
    if (Name == "ballot")
      return B.CreateZExt(Call.getArgOperand(0), Call.getType());
    if (Name == "shuffle" || Name == "broadcast")
      return Call.getArgOperand(Name == "broadcast");
    if (constantArgument<Collective>(Call, 1) == Collective::ExclusiveScan)
      return Operation::of(Call).identity(Call.getType());
    return Call.getArgOperand(3);
  }

  Value *lower(StringRef Name, CallInst &Call) {
    if (Name.starts_with("global_") || Name.starts_with("group_") || Name == "local_id") {
      Value *Axis = Call.getArgOperand(0);
      if (auto *Known = dyn_cast<ConstantInt>(Axis))
        return alongAxis(Name, Known->getLimitedValue(2));
      Value *Result = alongAxis(Name, 0);
      for (unsigned Other : {1, 2})
        Result =
            B.CreateSelect(B.CreateICmpEQ(Axis, B.getInt32(Other)), alongAxis(Name, Other), Result);
      return Result;
    }
    if (Name == "sub_group_max_size")
      return B.getInt32(K.Facts.SubGroupSize);
    if (Name == "sub_group_id")
      return B.CreateLShr(get(param::Linear), Log2_32(K.Facts.SubGroupSize));
    if (Name == "lane_id")
      return B.CreateAnd(get(param::Linear), K.Facts.SubGroupSize - 1);
    if (Name == "local_memory")
      return get(param::LocalMemory);
    if (Name == "static_local_memory")
      return staticLocalMemory(Call);
    if (Name == "points_into")
      return pointsInto(Call);
    return Name == "log" ? Grid.log() : nullptr;
  }

  Value *alongAxis(StringRef Name, unsigned Axis) {
    const bool Used = Axis < K.Traits.Dimensions;
    Value *Local = Used && K.Traits.GroupSize[Axis] != 1 ? get(param::Local + Axis) : B.getInt32(0);
    if (Name == "local_id")
      return Local;
    if (Name == "global_id") {
      if (!Used)
        return B.getInt64(0);
      if (!isNdRange())
        Local = Axis == 0 ? get(param::Lane) : B.getInt32(0);
      return B.CreateAdd(get(param::Origin + Axis), B.CreateZExt(Local, B.getInt64Ty()), "", true,
                         true);
    }
    if (Name == "group_id")
      return Used ? get(param::Group + Axis) : B.getInt64(0);
    if (Name == "group_size")
      return Grid.groupSize(Axis);
    if (Name == "global_offset")
      return Grid.offset(Axis);
    Value *Extent = Grid.extent(Axis);
    if (Name == "global_size" && isNdRange())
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

Expected<Item> makeBody(Kernel &K) {
  Function *Body = declareBody(K);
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

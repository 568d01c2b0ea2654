// Builds the GPU entry that format/Launch.h describes round a flattened kernel.
#include "device-compiler/Builtins.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/gpu/Interleave.h"
#include "device-compiler/gpu/Lowering.h"

#include "falx/records.h"
#include "format/Launch.h"
#include "sycl/detail/device_builtins.hpp"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using falx::format::Grid;

namespace falx::compiler::gpu {
namespace {

/// What drivers promise for the block of parameters. No load needs more, and a kernel that can see
/// the address of an over-aligned capture has kept a private copy of it.
constexpr uint64_t ParameterAlignment = 16;

/// The host can only have put global addresses in the argument. Saying so gives global loads and
/// stores, not flat ones.
void markGlobalPointers(Function &Body) {
  const auto ReadsArgument = [&](Value *Candidate) {
    auto *Load = dyn_cast<LoadInst>(Candidate);
    return Load && getUnderlyingObject(Load->getPointerOperand(), 0) == Body.getArg(0);
  };
  PointerType *Generic = PointerType::get(Body.getContext(), GenericSpace);
  for (Instruction &I : make_early_inc_range(instructions(Body))) {
    if (I.getType() != Generic || !ReadsArgument(isa<IntToPtrInst>(I) ? I.getOperand(0) : &I))
      continue;
    Instruction *Global = I.clone();
    Global->mutateType(PointerType::get(Body.getContext(), GlobalSpace));
    Global->insertBefore(I.getIterator());
    I.replaceAllUsesWith(IRBuilder<>(&I).CreateAddrSpaceCast(Global, Generic));
    I.eraseFromParent();
  }
}

class EntryBuilder {
public:
  EntryBuilder(Kernel &K, const Vendor &Gpu)
      : K(K), Gpu(Gpu), M(*K.Entry->getParent()), Builder(M.getContext()) {}

  void run() {
    markGlobalPointers(*K.Entry);
    BasicBlock *Body = &K.Entry->front();
    replaceFunction();
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      describeAxis(Axis);
    describeGroup();
    enter(*Body);
    for (Instruction &I : make_early_inc_range(instructions(K.Entry)))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Value *Result = lowerBuiltin(*Call)) {
          Call->replaceAllUsesWith(Result);
          Call->eraseFromParent();
        }
  }

private:
  /// Leaves the builder at the end of a new first block.
  void replaceFunction() {
    Function &Old = *K.Entry;
    const bool IsIndirect = K.Traits.ArgumentSize > format::MaxDirectArgumentBytes;
    PointerType *Pointer = Builder.getPtrTy(ConstantSpace);
    K.Entry = Function::Create(FunctionType::get(Builder.getVoidTy(), {Pointer, Pointer}, false),
                               Old.getLinkage(), "", M);
    K.Entry->takeName(&Old);
    K.Entry->setCallingConv(Old.getCallingConv());
    K.Entry->addFnAttrs(AttrBuilder(M.getContext(), Old.getAttributes().getFnAttrs()));
    K.Entry->setSubprogram(Old.getSubprogram());
    describeParameter(0, "grid", sizeof(Grid));
    describeParameter(1, "argument", IsIndirect ? sizeof(void *) : K.Traits.ArgumentSize);

    BasicBlock *Prologue = BasicBlock::Create(M.getContext(), "prologue", K.Entry);
    for (Instruction &I : make_early_inc_range(Old.front()))
      if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
        Slot->moveBefore(*Prologue, Prologue->end());
    K.Entry->splice(K.Entry->end(), &Old);
    Builder.SetInsertPoint(Prologue);

    Value *Bytes = K.Entry->getArg(1);
    if (IsIndirect) {
      K.Facts.Flags |= format::IndirectArgument;
      Bytes = Builder.CreateLoad(Pointer, Bytes);
    }
    Old.getArg(0)->replaceAllUsesWith(Bytes);
    Old.eraseFromParent();
  }

  void describeParameter(unsigned Index, StringRef Name, uint64_t Size) {
    K.Entry->getArg(Index)->setName(Name);
    K.Entry->addParamAttrs(Index, AttrBuilder(M.getContext())
                                      .addByRefAttr(ArrayType::get(Builder.getInt8Ty(), Size))
                                      .addAlignmentAttr(ParameterAlignment)
                                      .addAttribute(Attribute::NoAlias)
                                      .addAttribute(Attribute::ReadOnly));
  }

  LoadInst *readGrid(Type *Field, size_t Offset, unsigned Axis = 0) {
    Offset += Axis * M.getDataLayout().getTypeAllocSize(Field);
    return Builder.CreateLoad(
        Field, Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), K.Entry->getArg(0), Offset));
  }

  /// Promises that `Result` is at least `Low` and less than `High`.
  Value *bounded(Instruction *Result, uint64_t Low, uint64_t High) {
    const unsigned Width = Result->getType()->getIntegerBitWidth();
    Result->setMetadata(LLVMContext::MD_range,
                        MDBuilder(M.getContext()).createRange({Width, Low}, {Width, High}));
    Result->setMetadata(LLVMContext::MD_noundef, MDNode::get(M.getContext(), {}));
    return Result;
  }

  Value *add(Value *Left, Value *Right) { return Builder.CreateAdd(Left, Right, "", true, true); }
  Value *times(Value *Left, Value *Right) { return Builder.CreateMul(Left, Right, "", true, true); }
  Value *wide(Value *Narrow) { return Builder.CreateZExt(Narrow, Builder.getInt64Ty()); }

  void describeAxis(unsigned Axis) {
    Value *Thread = Builder.getInt32(0), *Block = Thread, *Size = Builder.getInt32(1);
    Value *First = Builder.getInt64(0), *Offset = First, *Extent = Builder.getInt64(1);
    const bool IsRange = K.Traits.Kind == FALX_KERNEL_RANGE;
    if (K.Traits.Kind != FALX_KERNEL_SINGLE_TASK && Axis < K.Traits.Dimensions) {
      const unsigned Required = IsRange ? 0 : K.Traits.GroupSize[Axis];
      const unsigned Limit = Required ? Required : maxGroupItems(K.Traits);
      Thread = bounded(Builder.CreateIntrinsic(Gpu.ThreadId[Axis], {}), 0, Limit);
      Block = Builder.CreateIntrinsic(Gpu.BlockId[Axis], {});
      Size = Required ? Builder.getInt32(Required)
                      : bounded(readGrid(Size->getType(), offsetof(Grid, GroupSize), Axis), 1,
                                Limit + 1);
      First = readGrid(First->getType(), offsetof(Grid, First), Axis);
      Extent = readGrid(First->getType(), offsetof(Grid, Extent), Axis);
      Offset = readGrid(First->getType(), offsetof(Grid, Offset), Axis);
    }
    // The last block of a range kernel can pass 2^31, so only the unsigned sum is safe.
    Value *Span = Axis == 0 ? times(Size, Builder.getInt32(K.Facts.ItemsPerThread)) : Size;
    Value *WithinCall = wide(Builder.CreateNUWAdd(Builder.CreateNUWMul(Block, Span), Thread));
    ByAxis[Builtin::GlobalId][Axis] = add(IsRange ? First : times(First, wide(Size)), WithinCall);
    ByAxis[Builtin::GlobalSize][Axis] = IsRange ? Extent : times(Extent, wide(Size));
    ByAxis[Builtin::GlobalOffset][Axis] = Offset;
    ByAxis[Builtin::GroupId][Axis] = add(First, wide(Block));
    ByAxis[Builtin::GroupCount][Axis] = Extent;
    ByAxis[Builtin::LocalId][Axis] = Thread;
    ByAxis[Builtin::GroupSize][Axis] = Size;
  }

  void describeGroup() {
    const auto Ids = ByAxis[Builtin::LocalId], Sizes = ByAxis[Builtin::GroupSize];
    Value *Linear = add(times(add(times(Ids[2], Sizes[1]), Ids[1]), Sizes[0]), Ids[0]);
    Value *WaveSize = Builder.getInt32(K.Facts.SubGroupSize);
    Plain[Builtin::SubGroupMaxSize] = WaveSize;
    Plain[Builtin::SubGroupId] = Builder.CreateUDiv(Linear, WaveSize);
    Plain[Builtin::LaneId] = Builder.CreateURem(Linear, WaveSize);
    Plain[Builtin::Log] = Builder.CreateAddrSpaceCast(
        readGrid(Builder.getPtrTy(GlobalSpace), offsetof(Grid, Log)), Builder.getPtrTy());
  }

  BasicBlock *addBlock(StringRef Name) { return BasicBlock::Create(M.getContext(), Name, K.Entry); }

  /// Ends the prologue. The threads of a range kernel that are beyond its extent do nothing.
  void enter(BasicBlock &Body) {
    if (K.Traits.Kind != FALX_KERNEL_RANGE) {
      Builder.CreateBr(&Body);
      return;
    }
    BasicBlock *Done = addBlock("done");
    ReturnInst::Create(M.getContext(), Done);
    const auto Ids = ByAxis[Builtin::GlobalId], Extents = ByAxis[Builtin::GlobalSize];
    Value *IsInside = Builder.getTrue();
    for (auto [Id, Extent] : zip(Ids, Extents))
      IsInside = Builder.CreateAnd(IsInside, Builder.CreateICmpULT(Id, Extent));
    BasicBlock *Inside = K.Facts.ItemsPerThread > 1 ? addBlock("inside") : &Body;
    Builder.CreateCondBr(IsInside, Inside, Done);
    if (Inside != &Body) {
      Builder.SetInsertPoint(Inside);
      enterSeveralItems(Body, *Done);
    }
  }

  /// A thread's items are a block's width apart, so that each access is coalesced whatever its
  /// alignment. A thread with fewer than the full number runs them one by one.
  void enterSeveralItems(BasicBlock &Body, BasicBlock &Done) {
    Value *Stride = wide(ByAxis[Builtin::GroupSize][0]);
    Value *Extent = ByAxis[Builtin::GlobalSize][0];
    SmallVector<Value *> Ids{ByAxis[Builtin::GlobalId][0]};
    while (Ids.size() < K.Facts.ItemsPerThread)
      Ids.push_back(add(Ids.back(), Stride));

    BasicBlock *Inside = Builder.GetInsertBlock(), *All = addBlock("all"), *Rest = addBlock("rest");
    Builder.CreateCondBr(Builder.CreateICmpULT(Ids.back(), Extent), All, Rest,
                         MDBuilder(M.getContext()).createLikelyBranchWeights());
    Builder.SetInsertPoint(All);
    emitInLockstep(Body, Ids, Builder);
    Builder.CreateBr(&Done);

    Builder.SetInsertPoint(Rest);
    PHINode *Id = Builder.CreatePHI(Builder.getInt64Ty(), 2);
    Builder.CreateCondBr(Builder.CreateICmpULT(Id, Extent), &Body, &Done);
    Body.getTerminator()->eraseFromParent();
    Builder.SetInsertPoint(&Body);
    Id->addIncoming(Ids.front(), Inside);
    Id->addIncoming(add(Id, Stride), &Body);
    Builder.CreateBr(Rest)->setMetadata(LLVMContext::MD_loop,
                                        loopHint(M.getContext(), "llvm.loop.unroll.disable"));
    ByAxis[Builtin::GlobalId][0] = Id;
  }

  /// Null if `Call` is not to a builtin that depends on the launch.
  Value *lowerBuiltin(CallInst &Call) {
    const Builtin Which = calledBuiltin(Call);
    Builder.SetInsertPoint(&Call);
    if (const auto Found = ByAxis.find(Which); Found != ByAxis.end()) {
      // In a thread with several items, another axis's id may not be computed yet.
      if (const auto *Axis = dyn_cast<ConstantInt>(Call.getArgOperand(0)))
        return Found->second[Axis->getLimitedValue(2)];
      Value *Result = Found->second[0];
      for (unsigned Axis : {1, 2}) {
        Value *IsWanted = Builder.CreateICmpEQ(Call.getArgOperand(0), Builder.getInt32(Axis));
        Result = Builder.CreateSelect(IsWanted, Found->second[Axis], Result);
      }
      return Result;
    }
    if (Which == Builtin::LocalMemory)
      return Builder.CreateAddrSpaceCast(dynamicLocalMemory(), Call.getType());
    if (Which == Builtin::StaticLocalMemory)
      return Builder.CreateAddrSpaceCast(staticLocalMemory(Call), Call.getType());
    return Plain.lookup(Which);
  }

  GlobalVariable *makeLocal(StringRef Name, uint64_t Size, uint64_t Alignment) {
    Type *Bytes = ArrayType::get(Builder.getInt8Ty(), Size);
    auto *Storage =
        new GlobalVariable(M, Bytes, /*isConstant=*/false,
                           Size ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
                           Size ? PoisonValue::get(Bytes) : nullptr, Name, nullptr,
                           GlobalValue::NotThreadLocal, LocalSpace);
    Storage->setAlignment(Align(Alignment));
    return Storage;
  }

  /// Both code generators put an external array of no size after the static variables.
  GlobalVariable *dynamicLocalMemory() {
    constexpr StringLiteral Name = "falx_dynamic_local";
    GlobalVariable *Known = M.getNamedGlobal(Name);
    return Known ? Known : makeLocal(Name, 0, sycl::detail::local_memory_alignment);
  }

  GlobalVariable *staticLocalMemory(CallInst &Call) {
    const auto Operand = [&](unsigned Index) {
      return std::max<uint64_t>(cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue(), 1);
    };
    return makeLocal("falx_local", Operand(0), Operand(1));
  }

  Kernel &K;
  const Vendor &Gpu;
  Module &M;
  IRBuilder<> Builder;
  /// The builtins' values, all computed in the prologue. The optimiser drops the unused ones.
  DenseMap<Builtin, std::array<Value *, 3>> ByAxis;
  DenseMap<Builtin, Value *> Plain;
};

} // namespace

MDNode *loopHint(LLVMContext &Context, StringRef Name) {
  Metadata *Hint = MDNode::get(Context, MDString::get(Context, Name));
  MDNode *Loop = MDNode::getDistinct(Context, {nullptr, Hint});
  Loop->replaceOperandWith(0, Loop);
  return Loop;
}

void buildEntry(Kernel &K, const Vendor &Gpu) { EntryBuilder(K, Gpu).run(); }

} // namespace falx::compiler::gpu

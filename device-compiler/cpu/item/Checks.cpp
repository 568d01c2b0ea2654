// Adds the calls that --falx-check needs.
//
// The runtime passes a table of hooks after the kernel's argument. Before each access to memory the
// kernel calls one with the address, the source line and, if known, the bounds of the object.
// Before each barrier and at its end it calls another, so that the runtime can tell when the
// work-items of a team stop at different places. The headers' marks say which accessor subscript an
// address came from.
#include "device-compiler/cpu/item/Checks.h"

#include "device-compiler/Diagnostics.h"
#include "device-compiler/Marks.h"
#include "device-compiler/Pointers.h"
#include "device-compiler/cpu/common/Calls.h"
#include "format/Check.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <falx/records.h>

#include <deque>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

using format::Checker;

struct Access {
  Instruction *At;
  /// The operand, since its value changes when marks are dropped.
  Use *Pointer;
  unsigned Flags;
  Value *Bytes;
};

SmallVector<Access, 2> accessesOf(Instruction &I) {
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    return {{&I, &Copy->getRawSourceUse(), 0, Copy->getLength()},
            {&I, &Copy->getRawDestUse(), format::Writes, Copy->getLength()}};
  if (auto *Fill = dyn_cast<MemSetInst>(&I))
    return {{&I, &Fill->getRawDestUse(), format::Writes, Fill->getLength()}};
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return {};
  const unsigned Flags =
      (isa<LoadInst>(I) ? 0U : format::Writes) | (I.isAtomic() ? format::IsAtomic : 0U);
  const uint64_t Bytes = I.getDataLayout().getTypeStoreSize(I.getAccessType());
  return {{&I, &I.getOperandUse(isa<StoreInst>(I)), Flags,
           ConstantInt::get(Type::getInt64Ty(I.getContext()), Bytes)}};
}

bool isForSomeLanes(const Instruction &I) {
  return factsOf(calledBuiltin(I)).CalledBy == Callers::SomeLanes;
}

class Instrumenter {
public:
  explicit Instrumenter(Kernel &K) : K(K), B(K.Entry->getContext()) {
    for (Instruction &I : instructions(K.Entry))
      Original.push_back(&I);
    B.SetInsertPoint(K.Entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    const unsigned Offset = format::checkerOffset(K.Traits.ArgumentSize);
    Runtime = B.CreateLoad(B.getPtrTy(), B.CreatePtrAdd(K.Entry->getArg(0), B.getInt64(Offset)));
    K.Traits.ArgumentSize = Offset + sizeof(Checker *);
    K.Facts.Flags |= format::Checked;
    enter();
  }

  /// Adds all checks but those of addresses, which must wait until the element marks are gone.
  void checkSteps() {
    for (Instruction *I : Original) {
      B.SetInsertPoint(I);
      for (const Access &Each : accessesOf(*I))
        checkSubscripts(Accesses.emplace_back(Each));
      const AtomicOrdering Order = orderingOf(*I);
      if (const unsigned Flags = (isAcquireOrStronger(Order) ? format::Acquires : 0U) |
                                 (isReleaseOrStronger(Order) ? format::Releases : 0U))
        call(offsetof(Checker, Order), {B.getInt32(Flags)});
      if (calledBuiltin(*I) == Builtin::MarkItem)
        call(offsetof(Checker, Rename), SmallVector<Value *>(cast<CallInst>(I)->args()));
      if (K.Traits.Kind == FALX_KERNEL_ND_RANGE)
        checkStop(*I);
    }
    if (any_of(Original, [](Instruction *I) { return isForSomeLanes(*I); }))
      enterEachBlock();
  }

  /// The sizes of objects come from the analysis behind -fsanitize=local-bounds.
  void checkAddresses() {
    ObjectSizeOpts Choices;
    Choices.NullIsUnknownSize = true;
    ObjectSizeOffsetEvaluator Sizes(K.Entry->getDataLayout(), nullptr, B.getContext(), Choices);
    for (const Access &Each : Accesses) {
      Value *Pointer = Each.Pointer->get();
      const SizeOffsetValue Known = Sizes.compute(Pointer);
      B.SetInsertPoint(Each.At);
      if (Known.bothKnown() && isAlwaysRight(Each, Known))
        continue;
      Value *Address = number(Pointer);
      call(offsetof(Checker, Access),
           {place(*Each.At), B.getInt32(Each.Flags), Address, number(Each.Bytes),
            Known.bothKnown() ? B.CreateSub(Address, Known.Offset) : number(baseOf(Pointer)),
            Known.bothKnown() ? Known.Size : B.getInt64(format::UnknownSize)});
    }
  }

private:
  Value *number(Value *V) {
    return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                       : B.CreateZExt(V, B.getInt64Ty());
  }

  void call(size_t Hook, SmallVector<Value *> Arguments) {
    Arguments.insert(Arguments.begin(), Runtime);
    const auto Types = to_vector(map_range(Arguments, [](Value *V) { return V->getType(); }));
    B.CreateCall(FunctionType::get(B.getVoidTy(), Types, false),
                 B.CreateLoad(B.getPtrTy(), B.CreatePtrAdd(Runtime, B.getInt64(Hook))), Arguments);
  }

  void enter() {
    Function *Id = &declareBuiltin(*K.Entry->getParent(), Builtin::GlobalId);
    call(offsetof(Checker, Enter),
         {B.getInt32(K.Traits.Dimensions), B.CreateCall(Id, B.getInt32(0)),
          B.CreateCall(Id, B.getInt32(1)), B.CreateCall(Id, B.getInt32(2))});
  }

  /// keepInLockstep lets other work-items run at the end of a loop's turn, wherever that leads.
  void enterEachBlock() {
    for (BasicBlock &Block : drop_begin(*K.Entry)) {
      B.SetInsertPoint(Block.getFirstInsertionPt());
      enter();
    }
  }

  /// The positions outside Falx's headers and the standard library's.
  std::string describe(const Instruction &I) const {
    SmallVector<std::string> Lines;
    for (const DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt())
      if (At->getLine() != 0 && !At->getFilename().contains("include/sycl/") &&
          !At->getFilename().contains("include/c++/"))
        Lines.push_back((At->getFilename() + ":" + Twine(At->getLine())).str());
    Lines.erase(unique(Lines), Lines.end());
    return Lines.empty() ? "the kernel " + readable(K.Traits.Name) : join(Lines, "\n");
  }

  Constant *place(const Instruction &I) {
    const std::string Text = describe(I);
    Constant *&Known = Places[Text];
    return Known = Known ? Known : B.CreateGlobalString(Text);
  }

  void checkSubscripts(const Access &Each) {
    // A member of an element is still that element. Other arithmetic may lead anywhere.
    APInt Offset(64, 0);
    Value *Pointer = Each.Pointer->get()->stripAndAccumulateConstantOffsets(
        K.Entry->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
    for (; !Offset.isNegative() && calledBuiltin(*Pointer) == Builtin::MarkElement;
         Pointer = cast<CallInst>(Pointer)->getArgOperand(0)) {
      const auto *Mark = cast<CallInst>(Pointer);
      call(offsetof(Checker, Subscript), {place(*Each.At), Mark->getArgOperand(1),
                                          Mark->getArgOperand(2), Mark->getArgOperand(3)});
    }
  }

  void checkStop(Instruction &I) {
    const auto Arrive = [&](format::Stop At) {
      GlobalVariable *Own = B.CreateGlobalString(describe(I));
      Own->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
      call(offsetof(Checker, Arrive), {Own, B.getInt32(unsigned(At))});
    };
    if (isa<ReturnInst>(I)) {
      Arrive(format::Stop::End);
    } else if (calledBuiltin(I) == Builtin::Exit) {
      Arrive(format::Stop::FailedAssertion);
    } else if (isForSomeLanes(I)) {
      // The rest of the sub-group need not come, so this is no meeting.
      const bool Orders = calledBuiltin(I) == Builtin::BarrierAmong;
      if (Orders)
        call(offsetof(Checker, Order), {B.getInt32(format::Releases)});
      B.SetInsertPoint(I.getNextNode());
      enter();
      if (Orders)
        call(offsetof(Checker, Order), {B.getInt32(format::Acquires)});
    } else if (const std::optional<Team> Scope = teamOf(I)) {
      Arrive(Scope == Team::SubGroup ? format::Stop::SubGroupMeeting : format::Stop::GroupMeeting);
      B.SetInsertPoint(I.getNextNode());
      enter();
    }
  }

  /// Whether the access is within bounds whatever happens. One to local memory is checked even
  /// then, since it can be a race.
  static bool isAlwaysRight(const Access &Each, const SizeOffsetValue &Known) {
    const auto *Size = dyn_cast<ConstantInt>(Known.Size),
               *Bytes = dyn_cast<ConstantInt>(Each.Bytes);
    const auto *Offset = dyn_cast<ConstantInt>(Known.Offset);
    return isa<AllocaInst, Argument, GlobalVariable>(getUnderlyingObject(Each.Pointer->get())) &&
           Size && Offset && Bytes && !Offset->isNegative() &&
           Offset->getZExtValue() + Bytes->getZExtValue() <= Size->getZExtValue();
  }

  /// Looks through loops that advance the pointer.
  static Value *baseOf(Value *Pointer) {
    const auto Objects = objectsBehind(Pointer);
    return Objects.size() == 1 ? const_cast<Value *>(Objects[0])
                               : getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  }

  Kernel &K;
  IRBuilder<> B;
  Value *Runtime = nullptr;
  std::vector<Instruction *> Original;
  std::vector<Access> Accesses;
  StringMap<Constant *> Places;
};

} // namespace

void addChecks(Unit &Work) {
  for (const auto &[Which, SizeArgument] :
       {std::pair(Builtin::MarkArray, 1U), {Builtin::StaticLocalMemory, 0}})
    if (Function *Source = Work.M.getFunction(factsOf(Which).Symbol))
      Source->addFnAttr(Attribute::getWithAllocSizeArgs(Work.M.getContext(), SizeArgument, {}));

  std::deque<Instrumenter> Kernels;
  for (Kernel &K : Work.Kernels)
    Kernels.emplace_back(K).checkSteps();
  dropMarks(Work.M, Builtin::MarkItem);
  dropMarks(Work.M, Builtin::MarkElement);
  for (Instrumenter &Each : Kernels)
    Each.checkAddresses();
  dropMarks(Work.M, Builtin::MarkArray);
}

} // namespace falx::compiler::cpu

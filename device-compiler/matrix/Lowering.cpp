// A fragment is an array in kernel IR, of which each target uses only the start. Each builtin
// becomes a read of its operands' slots, the operation, and a write of the result's. LLVM then
// keeps the slots in registers, as it does any array with constant indices.
#include "device-compiler/matrix/Lowering.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Pointers.h"
#include "device-compiler/matrix/Operations.h"
#include "format/Matrix.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::matrix {
namespace {

bool isMatrixCall(const Instruction &I) {
  return calledBuiltin(I) >= Builtin::MatrixSlots && calledBuiltin(I) <= Builtin::MatrixMad;
}

bool isInLocalMemory(const Value *Pointer) {
  const auto Objects = objectsBehind(Pointer);
  return all_of(Objects, [](const Value *Object) {
    return calledBuiltin(*Object) == Builtin::LocalMemory ||
           calledBuiltin(*Object) == Builtin::StaticLocalMemory;
  });
}

/// Asks LLVM to unroll each loop that indexes an array of matrices, or a fragment's slots. It would
/// otherwise take many of them for too long, and leave the matrices in a GPU's scratch memory.
void unrollLoopsOverFragments(Function &Entry, ArrayRef<CallInst *> Calls) {
  SmallPtrSet<const Value *, 16> Variables;
  for (const CallInst *Call : Calls)
    for (const Value *Operand : Call->args())
      if (const Value *Object = getUnderlyingObject(Operand, 0); isa<AllocaInst>(Object))
        Variables.insert(Object);

  SmallSetVector<Instruction *, 32> Indexing;
  for (Instruction &I : instructions(Entry))
    if (isa<GetElementPtrInst>(I) && Variables.contains(getUnderlyingObject(&I, 0)))
      Indexing.insert(&I);
  const DominatorTree Dominators(Entry);
  const LoopInfo Loops(Dominators);
  for (size_t Next = 0; Next < Indexing.size(); ++Next) {
    Instruction *I = Indexing[Next];
    if (isa<PHINode>(I) && Loops.isLoopHeader(I->getParent())) {
      Loop *Counted = Loops.getLoopFor(I->getParent());
      if (hasUnrollTransformation(Counted) == TM_Unspecified)
        addStringMetadataToLoop(Counted, "llvm.loop.unroll.full");
    } else if (isa<GetElementPtrInst, CastInst, BinaryOperator>(I)) {
      for (Value *Operand : I->operands())
        if (auto *Source = dyn_cast<Instruction>(Operand))
          Indexing.insert(Source);
    }
  }
}

class CallLowering {
public:
  CallLowering(Kernel &K, const Hardware &Device, CallInst &Call)
      : K(K), Call(Call), B(&Call), Here{B, Device, laneId()} {}

  void run() {
    switch (calledBuiltin(Call)) {
    case Builtin::MatrixSlots:
      Call.replaceAllUsesWith(B.getInt32(layout(0).slots()));
      break;
    case Builtin::MatrixHolds:
      Call.replaceAllUsesWith(layout(0).holds(B, Here.Lane, Call.getArgOperand(1)));
      break;
    case Builtin::MatrixLoad:
      write(load(Here, layout(0), memory()), 2);
      break;
    case Builtin::MatrixStore:
      store(Here, read(layout(0), 2), memory());
      break;
    case Builtin::MatrixCopy:
      write(rearrange(Here, read(layout(1), 3), layout(0)), 2);
      break;
    default:
      write(product(), 4);
    }
    Call.eraseFromParent();
  }

private:
  Value *laneId() {
    CallInst *Id = B.CreateCall(&declareBuiltin(*Call.getModule(), Builtin::LaneId));
    Id->setDoesNotAccessMemory();
    return Id;
  }

  unsigned constant(unsigned Argument) const {
    return cast<ConstantInt>(Call.getArgOperand(Argument))->getZExtValue();
  }

  Layout layout(unsigned Argument) const {
    const Layout Result = Here.Device.layoutOf(Kind::unpack(constant(Argument)));
    assert(Result.slots() <= Result.Of.capacity() && "the headers leave too little room");
    return Result;
  }

  Memory memory() {
    Value *Start = Call.getArgOperand(3);
    // LLVM does not carry an alignment from one address space to another.
    if (Here.Device.needsAlignment() && isInLocalMemory(Start))
      Start = B.CreateAddrSpaceCast(Start, B.getPtrTy(LocalSpace));
    return {Start, Call.getArgOperand(4), constant(1) != 0};
  }

  /// Matrix instructions take vectors, and a loop that carries one as scalars copies them.
  bool keepsVectors() const { return !Here.Device.multipliers().empty(); }

  Fragment read(const Layout &How, unsigned Argument) {
    Type *Each = typeOf(How.Of.element, B);
    const Align Alignment(bytesOf(How.Of.element));
    Value *Array = Call.getArgOperand(Argument);
    if (keepsVectors()) {
      Value *All = B.CreateAlignedLoad(FixedVectorType::get(Each, How.slots()), Array, Alignment);
      return {How, unpack(B, All, Each)};
    }
    Fragment Result{How};
    for (unsigned Slot = 0; Slot < How.slots(); ++Slot)
      Result.Slots.push_back(B.CreateLoad(Each, B.CreateConstInBoundsGEP1_32(Each, Array, Slot)));
    return Result;
  }

  void write(const Fragment &Result, unsigned Argument) {
    Value *Array = Call.getArgOperand(Argument);
    if (keepsVectors()) {
      B.CreateAlignedStore(pack(B, Result.Slots), Array, Align(bytesOf(Result.Of.element)));
      return;
    }
    for (const auto [Slot, Each] : enumerate(Result.Slots))
      B.CreateStore(Each, B.CreateConstInBoundsGEP1_32(Each->getType(), Array, Slot));
  }

  Fragment product() {
    const Layout Result = layout(0);
    const Fragment Left = read(layout(1), 5), Right = read(layout(2), 6);
    const Fragment Addend = read(layout(3), 7);
    Kind OfSums = Result.Of;
    OfSums.element = OfSums.placed_as =
        sumTypeOf({Left.Of.element, Addend.Of.element, Result.Of.element});

    const Multiplier *Using = chooseMultiplier(Here.Device, Left, Right, OfSums.element);
    K.Facts.Flags |= Using ? format::MultipliesInHardware : format::MultipliesInSoftware;
    Fragment Sums = rearrange(Here, Addend, Here.Device.layoutOf(OfSums));
    multiplyAdd(Here, Using, Left, Right, Sums);
    return rearrange(Here, Sums, Result);
  }

  Kernel &K;
  CallInst &Call;
  Builder B;
  const Site Here;
};

} // namespace

Error lower(Kernel &K, const Hardware &Device) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(K.Entry))
    if (isMatrixCall(I))
      Calls.push_back(cast<CallInst>(&I));
  if (Calls.empty())
    return Error::success();

  const std::string Subject =
      "the kernel " + readable(K.Traits.Name) + " uses joint_matrix, which ";
  if (K.Traits.Kind != FALX_KERNEL_ND_RANGE)
    return failure(Subject + "needs a sub-group; launch it with an nd_range");
  if (Device.Lanes < sycl::detail::min_matrix_sub_group)
    return failure(Subject + "needs sub-groups of " + Twine(sycl::detail::min_matrix_sub_group) +
                   " or more; raise its required sub-group size from " + Twine(Device.Lanes));

  K.Facts.Flags |= format::UsesMatrices;
  if (!Device.multipliers().empty())
    unrollLoopsOverFragments(*K.Entry, Calls);
  for (CallInst *Call : Calls)
    CallLowering(K, Device, *Call).run();
  return Error::success();
}

} // namespace falx::compiler::matrix

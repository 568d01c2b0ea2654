#include "device-compiler/gpu/Interleave.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Passes.h"

#include "falx/records.h"

#include "llvm/ADT/bit.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr unsigned MaxItems = 4;
/// A thread that moves more than this gains no bandwidth, and needs more registers.
constexpr unsigned MaxBytes = 80;
/// A longer kernel keeps the GPU busy with arithmetic, and copies would only cost registers.
constexpr unsigned MaxInstructions = 96;
constexpr unsigned MaxInstructionsWithLoops = 8 * MaxInstructions;

bool isFirstGlobalId(const Instruction &I) {
  if (calledBuiltin(I) != Builtin::GlobalId)
    return false;
  const auto *Axis = dyn_cast<ConstantInt>(I.getOperand(0));
  return Axis && Axis->isZero();
}

bool canInterleave(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    if (Call->isInlineAsm() || Call->isConvergent())
      return false;
    if (calledBuiltin(*Call) == Builtin::GlobalId)
      return isa<ConstantInt>(Call->getArgOperand(0));
    return Call->doesNotAccessMemory() || Call->onlyAccessesInaccessibleMemory();
  }
  return !isa<AllocaInst>(I) && !I.isAtomic() && !I.isVolatile();
}

} // namespace

unsigned chooseItemsPerThread(Kernel &K) {
  // Operators of ids and vectors leave short loops, and the private variables that they index.
  if (K.Traits.Kind == FALX_KERNEL_RANGE && K.Entry->size() > 1 &&
      K.Entry->getInstructionCount() <= MaxInstructionsWithLoops)
    runPasses(*K.Entry, "loop(loop-rotate,loop-unroll-full),sroa<modify-cfg>,early-cse,"
                        "instcombine<no-verify-fixpoint>,simplifycfg,sroa<modify-cfg>");
  const BasicBlock &Body = K.Entry->front();
  if (K.Traits.Kind != FALX_KERNEL_RANGE || K.Entry->size() != 1 || Body.size() > MaxInstructions ||
      !isa<ReturnInst>(Body.back()) || !all_of(Body, canInterleave))
    return 1;

  const DataLayout &Layout = K.Entry->getDataLayout();
  uint64_t Loaded = 0, Stored = 0;
  for (const Instruction &I : Body) {
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      if (getUnderlyingObject(Load->getPointerOperand()) != K.Entry->getArg(0))
        Loaded += Layout.getTypeStoreSize(Load->getType());
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      Stored += Layout.getTypeStoreSize(Store->getValueOperand()->getType());
  }
  if (Stored == 0)
    return 1;
  return std::clamp<unsigned>(bit_floor(MaxBytes / (Loaded + Stored)), 1, MaxItems);
}

void emitInLockstep(BasicBlock &Body, ArrayRef<Value *> Ids, IRBuilder<> &Builder) {
  SmallVector<DenseMap<Value *, Value *>, MaxItems> Copies(Ids.size());
  for (Instruction &I : drop_end(Body)) {
    // The promises of `restrict` hold within one item, and a declaration would reach them all.
    if (I.getType()->isVoidTy() && isa<CallInst>(I))
      continue;
    for (auto [Id, Known] : zip(Ids, Copies)) {
      if (isFirstGlobalId(I)) {
        Known[&I] = Id;
        continue;
      }
      Instruction *Copy = I.clone();
      Copy->insertInto(Builder.GetInsertBlock(), Builder.GetInsertPoint());
      Copy->setMetadata(LLVMContext::MD_alias_scope, nullptr);
      Copy->setMetadata(LLVMContext::MD_noalias, nullptr);
      for (Use &Operand : Copy->operands())
        if (Value *Replacement = Known.lookup(Operand))
          Operand = Replacement;
      Known[&I] = Copy;
    }
  }
}

} // namespace falx::compiler::gpu

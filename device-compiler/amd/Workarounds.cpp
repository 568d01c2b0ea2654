#include "device-compiler/amd/Workarounds.h"

#include "device-compiler/Retarget.h"
#include "device-compiler/amd/ShiftAndAdd.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace falx::compiler::amd {

/// On RDNA 3, LLVM 22 expands a trap into several blocks. If the trap was the last instruction of
/// its block, LLVM then skips the blocks that follow, and leaves pseudo-instructions in them. An
/// empty piece of assembly after each trap keeps it from being last.
static void padTraps(Function &Entry) {
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::trap)
      continue;
    IRBuilder<> Builder(I.getNextNode());
    Builder.CreateCall(InlineAsm::get(FunctionType::get(Builder.getVoidTy(), false), "", "",
                                      /*hasSideEffects=*/true));
  }
}

/// LLVM reads global memory through the scalar cache, which sees no store, if alias analysis finds
/// no earlier store to the address. It looks past barriers as it searches. So a store that a
/// barrier follows must not claim, by its type or by `restrict`, to miss the loads after it.
static void exposeStoresBeforeBarriers(Function &Entry) {
  // The device library puts a fence before each barrier.
  df_iterator_default_set<BasicBlock *> LeadToFence;
  for (BasicBlock &Block : Entry)
    if (any_of(Block, IsaPred<FenceInst>))
      for (BasicBlock *Earlier : inverse_depth_first_ext(&Block, LeadToFence))
        for (Instruction &I : *Earlier) {
          const auto *Store = dyn_cast<StoreInst>(&I);
          const bool IsLocal = Store && Store->getPointerAddressSpace() == LocalSpace;
          if (I.mayWriteToMemory() && !IsLocal)
            I.setAAMetadata(AAMDNodes());
        }
  // The optimiser has searched for some loads already. The code generator searches again.
  if (!LeadToFence.empty())
    for (Instruction &I : instructions(Entry))
      I.setMetadata("amdgpu.noclobber", nullptr);
}

/// Gives `V` back from an empty piece of assembly, which the code generator cannot see through.
static CallInst *passThroughAssembly(IRBuilder<> &Builder, Value *V) {
  auto *Signature = FunctionType::get(V->getType(), V->getType(), false);
  CallInst *Call =
      Builder.CreateCall(InlineAsm::get(Signature, "", "=v,0", /*hasSideEffects=*/false), V);
  Call->setDoesNotAccessMemory();
  return Call;
}

/// On RDNA 3, the code generator does not know that WMMA needs every lane, and sinks it into the
/// branch that uses its result. It does leave convergent assembly alone, so an empty piece takes
/// the result, unless another WMMA of the same block does.
static void pinMatrixProducts(Function &Entry) {
  const auto IsWmma = [](const Value *V) {
    const auto *Call = dyn_cast<IntrinsicInst>(V);
    return Call && Call->getCalledFunction()->getName().starts_with("llvm.amdgcn.wmma.");
  };
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    const auto Follows = [&](const User *Next) {
      return IsWmma(Next) && cast<Instruction>(Next)->getParent() == I.getParent();
    };
    if (!IsWmma(&I) || any_of(I.users(), Follows))
      continue;
    IRBuilder<> Builder(I.getNextNode());
    CallInst *Pin = passThroughAssembly(Builder, &I);
    Pin->setConvergent();
    I.replaceUsesWithIf(Pin, [&](const Use &Each) { return Each.getUser() != Pin; });
  }
}

/// On gfx10, the pass that merges a shift or a mask into the instruction before it also does so to
/// v_movrels, which has no such form. The read of a variable index may only appear during code
/// generation, so the pass has to go. A process compiles for one target.
static void keepShiftsApart() {
  if (cl::Option *Merging = cl::getRegisteredOptions().lookup("amdgpu-sdwa-peephole"))
    Merging->addOccurrence(0, Merging->ArgStr, "false");
}

/// Whether code generation may give `Result` by a multiplication, as it does for some quotients and
/// intrinsics too.
static bool mayBeProduct(const Value *Result) {
  using namespace PatternMatch;
  return !isa<LoadInst, PHINode, SIToFPInst, UIToFPInst>(Result) &&
         !match(Result, m_FAdd(m_Value(), m_Value())) &&
         !match(Result, m_FSub(m_Value(), m_Value())) &&
         !match(Result, m_Intrinsic<Intrinsic::fma>());
}

/// Passes each float of `Floats` through an empty piece of assembly. An arithmetic fence will not
/// do, since LLVM cannot compile one whose operand is the same in every lane.
static Value *hideOrigin(IRBuilder<> &Builder, Value *Floats) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Floats->getType())) {
    for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index)
      Floats = Builder.CreateInsertElement(
          Floats, hideOrigin(Builder, Builder.CreateExtractElement(Floats, Index)), Index);
    return Floats;
  }
  return passThroughAssembly(Builder, Floats);
}

/// LLVM 22 rounds a product of floats to half with v_fma_mix, which adds +0 and so loses the sign
/// of -0.
static void keepSignsOfZeroProducts(Function &Entry) {
  for (Instruction &I : instructions(Entry)) {
    if (!isa<FPTruncInst>(I) || !I.getType()->getScalarType()->isHalfTy() || I.hasNoSignedZeros())
      continue;
    IRBuilder<> Builder(&I);
    if (Value *Wide = I.getOperand(0);
        Wide->getType()->getScalarType()->isFloatTy() && mayBeProduct(Wide))
      I.setOperand(0, hideOrigin(Builder, Wide));
  }
}

void avoidCodeGeneratorFaults(Function &Entry) {
  const StringRef Processor = Entry.getFnAttribute("target-cpu").getValueAsString();
  if (Processor.starts_with("gfx10"))
    keepShiftsApart();
  if (Processor.starts_with("gfx11"))
    pinMatrixProducts(Entry);
  mendShiftAndAdd();
  padTraps(Entry);
  keepSignsOfZeroProducts(Entry);
  exposeStoresBeforeBarriers(Entry);
}

} // namespace falx::compiler::amd

// LLVM 22 gives `atomicrmw` the meaning of a bare `atom`: relaxed, at the scope of the device. So
// its order becomes fences here, and system scope becomes inline PTX.
#include "device-compiler/nvidia/Atomics.h"

#include "device-compiler/Retarget.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace falx::compiler::nvidia {
namespace {

SyncScope::ID translate(LLVMContext &Context, SyncScope::ID Scope) {
  const StringRef Name = Context.getSyncScopeName(Scope).value_or("");
  if (Name.empty() || Name == "one-as")
    return SyncScope::System;
  return Context.getOrInsertSyncScopeID(Name.starts_with("agent") ? "device" : "block");
}

/// The operation and type of an `atom` instruction, or nothing if LLVM will make a loop.
std::string instructionFor(const AtomicRMWInst &Update) {
  const unsigned Bits = Update.getType()->getPrimitiveSizeInBits();
  if ((Bits != 32 && Bits != 64) || Update.getType()->isVectorTy())
    return "";
  const auto Named = [&](StringRef Name) { return (Name + Twine(Bits)).str(); };
  switch (Update.getOperation()) {
  case AtomicRMWInst::Xchg:
    return Named("exch.b");
  case AtomicRMWInst::Add:
    return Named("add.u");
  case AtomicRMWInst::FAdd:
    return Named("add.f");
  case AtomicRMWInst::And:
    return Named("and.b");
  case AtomicRMWInst::Or:
    return Named("or.b");
  case AtomicRMWInst::Xor:
    return Named("xor.b");
  case AtomicRMWInst::Min:
    return Named("min.s");
  case AtomicRMWInst::Max:
    return Named("max.s");
  case AtomicRMWInst::UMin:
    return Named("min.u");
  case AtomicRMWInst::UMax:
    return Named("max.u");
  case AtomicRMWInst::UIncWrap:
    return Named("inc.u");
  case AtomicRMWInst::UDecWrap:
    return Named("dec.u");
  default:
    return "";
  }
}

/// PTX has no atomic subtraction.
void addInsteadOfSubtracting(AtomicRMWInst &Update) {
  IRBuilder<> Builder(&Update);
  const bool IsFloat = Update.getOperation() == AtomicRMWInst::FSub;
  if (!IsFloat && Update.getOperation() != AtomicRMWInst::Sub)
    return;
  Value *Amount = Update.getValOperand();
  Update.setOperand(1, IsFloat ? Builder.CreateFNeg(Amount) : Builder.CreateNeg(Amount));
  Update.setOperation(IsFloat ? AtomicRMWInst::FAdd : AtomicRMWInst::Add);
}

void replaceOrderWithFences(AtomicRMWInst &Update) {
  const AtomicOrdering Order = Update.getOrdering();
  const bool IsTotal = Order == AtomicOrdering::SequentiallyConsistent;
  if (isReleaseOrStronger(Order))
    IRBuilder<>(&Update).CreateFence(IsTotal ? Order : AtomicOrdering::Release,
                                     Update.getSyncScopeID());
  if (isAcquireOrStronger(Order))
    IRBuilder<>(Update.getNextNode()).CreateFence(AtomicOrdering::Acquire, Update.getSyncScopeID());
  Update.setOrdering(AtomicOrdering::Monotonic);
}

void widenToSystem(AtomicRMWInst &Update) {
  const std::string Operation = instructionFor(Update);
  if (Operation.empty())
    return;
  IRBuilder<> Builder(&Update);
  Type *Word = Builder.getIntNTy(Update.getType()->getPrimitiveSizeInBits());
  Value *Address = Builder.CreateAddrSpaceCast(Update.getPointerOperand(), Builder.getPtrTy());
  auto *Code = InlineAsm::get(FunctionType::get(Word, {Address->getType(), Word}, false),
                              "atom.relaxed.sys." + Operation + " $0, [$1], $2;",
                              Word->isIntegerTy(32) ? "=r,l,r,~{memory}" : "=l,l,l,~{memory}",
                              /*hasSideEffects=*/true);
  Value *Operand = Builder.CreateBitCast(Update.getValOperand(), Word);
  Update.replaceAllUsesWith(
      Builder.CreateBitCast(Builder.CreateCall(Code, {Address, Operand}), Update.getType()));
  Update.eraseFromParent();
}

} // namespace

void lowerAtomics(Function &Entry) {
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    if (!I.isAtomic())
      continue;
    const SyncScope::ID Scope = translate(I.getContext(), *getAtomicSyncScopeID(&I));
    setAtomicSyncScopeID(&I, Scope);
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (!Update)
      continue;
    addInsteadOfSubtracting(*Update);
    replaceOrderWithFences(*Update);
    if (Scope == SyncScope::System && Update->getPointerAddressSpace() != LocalSpace)
      widenToSystem(*Update);
  }
}

} // namespace falx::compiler::nvidia

// A call through a pointer becomes a chain of comparisons, with a direct call for each function
// that the pointer may hold. The address of such a function then becomes a mere number.
//
// Recursion becomes a loop if LLVM can make it one. Otherwise it is inlined into the kernel a level
// at a time, and the kernel is simplified in between, until constants have shown that it ends.
#include "device-compiler/KnownCalls.h"

#include "device-compiler/Linking.h"
#include "device-compiler/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr unsigned MostLevels = 64;
constexpr unsigned MostAddedInstructions = 20000;

constexpr StringLiteral Simplification =
    "sroa<modify-cfg>,early-cse<memssa>,sccp,instcombine<no-verify-fixpoint>,gvn,"
    "correlated-propagation,simplifycfg,dse,adce";

using FunctionSet = SmallSetVector<Function *, 8>;

template <typename Filter> SmallVector<CallBase *> callsIn(Function &F, Filter Wanted) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Wanted(*Call))
      Calls.push_back(Call);
  return Calls;
}

void replaceWithTrap(CallBase &Call) {
  IRBuilder<>(&Call).CreateIntrinsic(Intrinsic::trap, {});
  changeToUnreachable(&Call);
}

void addFunctionsIn(Constant &Value, FunctionSet &Out) {
  if (auto *F = dyn_cast<Function>(&Value))
    Out.insert(F);
  else if (!isa<GlobalValue>(Value))
    for (Use &Part : Value.operands())
      addFunctionsIn(*cast<Constant>(Part), Out);
}

/// The functions that `Pointer` is chosen from, directly or through constant tables.
std::optional<FunctionSet> traceTargets(Value *Pointer) {
  FunctionSet Targets;
  SmallVector<const Value *> Sources, Tables;
  getUnderlyingObjects(Pointer, Sources);
  for (const Value *Source : Sources) {
    if (const auto *Load = dyn_cast<LoadInst>(Source))
      getUnderlyingObjects(Load->getPointerOperand(), Tables);
    else if (isa<Function, ConstantPointerNull>(Source))
      addFunctionsIn(*const_cast<Constant *>(cast<Constant>(Source)), Targets);
    else
      return std::nullopt;
  }
  for (const Value *Table : Tables) {
    auto *Variable = dyn_cast<GlobalVariable>(const_cast<Value *>(Table));
    if (!Variable || !Variable->isConstant() || !Variable->hasInitializer())
      return std::nullopt;
    addFunctionsIn(*Variable->getInitializer(), Targets);
  }
  return Targets;
}

/// Whether a function's address can come from another file, or go to one. If so this step must wait
/// until the JIT has linked them.
bool isOpen(const Module &M) {
  Expected<std::vector<std::string>> Imports = findImports(M);
  if (!Imports)
    return errorToBool(Imports.takeError());
  return any_of(*Imports, [](StringRef Name) { return !Name.starts_with(RefusalMark); }) ||
         any_of(M, [](const Function &F) {
           return !F.isDeclaration() && !F.hasLocalLinkage() && !F.hasKernelCallingConv();
         });
}

/// Returns whether it changed anything.
bool promoteIndirectCalls(Module &M) {
  FunctionSet AddressTaken;
  SmallVector<CallBase *> Calls;
  for (Function &F : M) {
    F.removeDeadConstantUsers();
    if (!F.isIntrinsic() && F.hasAddressTaken(nullptr, false, true, true, false,
                                              /*IgnoreCastedDirectCall=*/true))
      AddressTaken.insert(&F);
    append_range(Calls, callsIn(F, [](CallBase &Call) { return Call.isIndirectCall(); }));
  }
  if (AddressTaken.empty() || isOpen(M))
    return false;

  for (CallBase *Call : Calls) {
    FunctionSet Targets = traceTargets(Call->getCalledOperand()).value_or(AddressTaken);
    Targets.remove_if([&](Function *F) { return F->getFunctionType() != Call->getFunctionType(); });
    for (Function *Target : Targets)
      promoteCallWithIfThenElse(*Call, Target);
    if (!Targets.empty())
      replaceWithTrap(*Call);
  }
  // An odd number in a pointer to a member function would mean a virtual one.
  for (auto [Index, F] : enumerate(AddressTaken)) {
    Constant *Number = ConstantExpr::getIntToPtr(
        ConstantInt::get(Type::getInt64Ty(M.getContext()), 16 * (Index + 1)), F->getType());
    F->replaceUsesWithIf(Number, [](Use &Each) {
      const auto *Call = dyn_cast<CallBase>(Each.getUser());
      return !Call || !Call->isCallee(&Each);
    });
  }
  return true;
}

/// Leaves a function that calls itself twice alone: a loop around the other call would hide its
/// depth.
bool makeLoops(Module &M) {
  bool HasTried = false;
  for (Function &F : M)
    if (callsIn(F, [&](CallBase &Call) { return Call.getCalledFunction() == &F; }).size() == 1) {
      runPasses(F, "tailcallelim");
      HasTried = true;
    }
  return HasTried;
}

/// libstdc++'s uniform_int_distribution calls itself for each further draw that its range needs,
/// which LLVM cannot bound. With the 24 bits or more of any standard engine, three draws cover all.
bool isBeyondKnownDepth(const Function &Callee, unsigned Level) {
  return Level >= 4 && Callee.getName().starts_with("_ZNSt24uniform_int_distribution");
}

void unrollRecursion(Function &Entry) {
  const auto IsInlinable = [](CallBase &Call) {
    const Function *Callee = Call.getCalledFunction();
    return Callee && !Callee->isDeclaration() && !Callee->isVarArg() &&
           Callee != Call.getFunction();
  };
  const unsigned Limit = Entry.getInstructionCount() + MostAddedInstructions;
  for (unsigned Level = 0; Level < MostLevels && Entry.getInstructionCount() < Limit; ++Level) {
    const SmallVector<CallBase *> Found = callsIn(Entry, IsInlinable);
    if (Found.empty())
      return;
    // A trap deletes the rest of its block, which may hold others of these.
    for (const WeakVH &Handle : SmallVector<WeakVH>(Found.begin(), Found.end())) {
      auto *Call = cast_or_null<CallBase>(Handle);
      InlineFunctionInfo Unused;
      if (Call && isBeyondKnownDepth(*Call->getCalledFunction(), Level))
        replaceWithTrap(*Call);
      else if (Call)
        InlineFunction(*Call, Unused);
    }
    runPasses(Entry, Simplification);
  }
}

} // namespace

bool hasDoubtfulCalls(const Module &M) {
  return any_of(M,
                [](const Function &F) {
                  return !F.use_empty() &&
                         (!F.isDeclaration() || F.getName().starts_with(RefusalMark));
                }) ||
         any_of(M, [](const Function &F) {
           return isMathFunction(F.getName()) && F.hasAddressTaken();
         });
}

void resolveKnownCalls(Module &M) {
  const auto Simplify = [&] {
    runPasses(M, ("function(" + Simplification + ")").str());
    flatten(M);
  };
  Simplify();
  if (promoteIndirectCalls(M))
    Simplify();
  if (makeLoops(M))
    Simplify();
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasLocalLinkage())
      unrollRecursion(F);
  runPasses(M, "globaldce");
}

} // namespace falx::compiler

#include "clang-plugin/emit/Refusals.h"

#include "device-compiler/Compiler.h"

#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace falx::plugin {
namespace {

using Problem = Uses::Problem;

std::string markName(size_t Suspect) { return (compiler::RefusalMark + Twine(Suspect)).str(); }

const Decl *sourceOf(const llvm::Function &Emitted, CodeGenerator &Generator) {
  const Decl *Source = Generator.GetDeclForMangledName(Emitted.getName());
  return Source ? Source->getCanonicalDecl() : nullptr;
}

/// Whether Clang emits a call of `Symbol` for this kind of problem.
bool isCalledFor(Problem::Kind What, StringRef Symbol) {
  if (What == Problem::Throw)
    return Symbol == "__cxa_throw" || Symbol == "__cxa_rethrow";
  // The global operators new, new[], delete and delete[].
  return What == Problem::Allocation &&
         llvm::is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, Symbol.take_front(4));
}

void mark(llvm::Function &Emitted, size_t Suspect, Problem::Kind What) {
  SmallVector<llvm::Instruction *> Places;
  for (llvm::Instruction &Each : instructions(Emitted))
    if (const auto *Call = dyn_cast<llvm::CallBase>(&Each))
      if (isCalledFor(What, Call->getCalledOperand()->getName()))
        Places.push_back(&Each);
  if (Places.empty())
    Places.push_back(&*Emitted.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());

  llvm::IRBuilder<> Builder(Emitted.getContext());
  auto *Mark = cast<llvm::Function>(
      Emitted.getParent()->getOrInsertFunction(markName(Suspect), Builder.getVoidTy()).getCallee());
  Mark->setOnlyAccessesInaccessibleMemory();
  Mark->setDoesNotThrow();
  for (llvm::Instruction *Place : Places) {
    Builder.SetInsertPoint(Place);
    Builder.CreateCall(Mark);
  }
}

} // namespace

void markSuspects(const CallGraph &Calls, CodeGenerator &Generator) {
  const ArrayRef<CallGraph::Suspect> Suspects = Calls.suspects();
  llvm::DenseMap<const Decl *, SmallVector<size_t>> ByFunction;
  for (const auto [Index, Each] : llvm::enumerate(Suspects))
    if (Each.Problem.What != Problem::Recursion)
      ByFunction[Each.Inside->getCanonicalDecl()].push_back(Index);
  if (ByFunction.empty())
    return;
  for (llvm::Function &Emitted : *Generator.GetModule())
    if (!Emitted.isDeclaration())
      for (const size_t Index : ByFunction.lookup(sourceOf(Emitted, Generator)))
        mark(Emitted, Index, Suspects[Index].Problem.What);
}

void reportSuspects(CallGraph &Calls, CodeGenerator &Generator) {
  const llvm::Module &Code = *Generator.GetModule();
  llvm::DenseSet<const Decl *> StillCalled;
  for (const llvm::Function &Emitted : Code)
    if (!Emitted.isDeclaration() && llvm::any_of(Emitted.users(), [&](const llvm::User *Use) {
          const auto *Call = dyn_cast<llvm::CallBase>(Use);
          return Call && Call->getCalledOperand() == &Emitted;
        }))
      StillCalled.insert(sourceOf(Emitted, Generator));

  for (const auto [Index, Each] : llvm::enumerate(Calls.suspects())) {
    const llvm::Function *Mark = Code.getFunction(markName(Index));
    if ((Mark && !Mark->use_empty()) ||
        llvm::any_of(Each.Cycle, [&](const Decl *Member) { return StillCalled.contains(Member); }))
      Calls.report(Each);
  }
}

} // namespace falx::plugin

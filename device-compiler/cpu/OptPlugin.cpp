// Lets LLVM's opt run the CPU's steps one at a time, for tests and for work on them:
//
//     opt -load-pass-plugin=libfalx-compiler.so -passes='falx-cpu<width=4;vectorise>' -S in.ll
//
// The words in brackets are settings and steps. The steps run in order on each function. A function
// stands for a gang's body, but lists only the parameters that it uses, by the names in
// common/Gang.cpp. One with a byref parameter is a kernel, and starts with the step `body`.
#include "device-compiler/KernelIr.h"
#include "device-compiler/VectorIndices.h"
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/plan/Divergence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// What the steps work on.
struct Subject {
  Kernel K;
  Gang G;
  Isa Level = Isa::Avx512;
};

void printShapes(Subject &S) {
  const Divergence Flow(*S.G.Body, S.G.parameterShapes(), S.G.Width, Divergence::Among::Lanes);
  for (const Instruction &I : instructions(S.G.Body)) {
    if (!I.hasName())
      continue;
    const Shape Of = Flow.shape(&I);
    outs() << I.getName() << ": ";
    if (!Of.Affine || Of.isUniform())
      outs() << (Of.Affine ? "uniform\n" : "varying\n");
    else
      outs() << (Of.Guarded ? "guarded " : "") << "stride " << Of.Stride << '\n';
  }
}

void printPlan(Subject &S) {
  outs() << S.K.Traits.Name << ':';
  ListSeparator Comma(",");
  for (const Gang &G : planVersions(S.K, *S.G.Body, S.Level))
    outs() << Comma << (G.Partial ? " partial " : " full ") << G.Width;
  outs() << '\n';
}

void addEntry(Subject &S) {
  S.G.Body->setName(S.K.Traits.Name + ".item");
  S.G.Body = makeEntry(S.K.Traits, S.G, S.K.Facts, /*Optimise=*/true);
}

using Step = void (*)(Subject &, unsigned Number);

/// Settings and steps alike. Number follows an equals sign.
const StringMap<Step> &steps() {
  static const StringMap<Step> All = {
      {"width", [](Subject &S, unsigned Number) { S.G.Width = Number; }},
      {"partial", [](Subject &S, unsigned) { S.G.Partial = true; }},
      {"level", [](Subject &S, unsigned Number) { S.Level = Isa(Number - 1); }},
      {"range", [](Subject &S, unsigned) { S.K.Traits.Kind = FALX_KERNEL_RANGE; }},
      {"dimensions", [](Subject &S, unsigned Number) { S.K.Traits.Dimensions = Number; }},
      {"sub-group", [](Subject &S, unsigned Number) { S.K.Facts.SubGroupSize = Number; }},

      {"aliasing", [](Subject &S, unsigned) { dropAliasMetadata(*S.G.Body); }},
      {"scopes", [](Subject &S, unsigned) { mapScopes(*S.G.Body); }},
      {"body", [](Subject &S, unsigned) { S.G.Body = makeBody(S.K).Body; }},
      {"accumulators", [](Subject &S, unsigned) { promoteAccumulators(*S.G.Body); }},
      {"narrow-atomics", [](Subject &S, unsigned) { narrowLocalAtomics(*S.G.Body); }},
      {"lower-atomics", [](Subject &S, unsigned) { lowerLocalAtomics(*S.G.Body); }},
      {"print-shapes", [](Subject &S, unsigned) { printShapes(S); }},
      {"print-plan", [](Subject &S, unsigned) { printPlan(S); }},
      {"private-memory", [](Subject &S, unsigned) { spreadPrivateMemory(S.G); }},
      {"vectorise", [](Subject &S, unsigned) { vectorise(S.G, S.Level); }},
      {"collectives", [](Subject &S, unsigned) { lowerCollectives(S.G, S.K.Facts.SubGroupSize); }},
      {"barriers", [](Subject &S, unsigned) { splitAtBarriers(S.G, S.G.Width > 1, false); }},
      {"regions", [](Subject &S, unsigned) { separateRegions(S.G); }},
      {"entry", [](Subject &S, unsigned) { addEntry(S); }},
      {"pieces", [](Subject &S, unsigned Number) { cutIntoPieces(*S.G.Body, Number); }},
      {"masks", [](Subject &S, unsigned) { widenMasks(*S.G.Body); }},
      {"indices", [](Subject &S, unsigned) { boundVectorIndices(*S.G.Body); }},
      {"rotates", [](Subject &S, unsigned) { guardRotates(*S.G.Body); }},
      {"prologue", [](Subject &S, unsigned) { pinPrologue(*S.G.Body); }},
  };
  return All;
}

/// Moves the code of F into a function with all of a body's parameters, if it returns what a body
/// does. The steps that need none of them can take any other function as it is.
Function *withAllParameters(Function &F) {
  if (!F.getReturnType()->isIntegerTy(32))
    return &F;
  Function *Body = declareBody(*F.getParent(), "");
  Body->setLinkage(F.getLinkage());
  Body->takeName(&F);
  for (Argument &Old : F.args()) {
    auto *New = find_if(Body->args(), [&](Argument &A) { return A.getName() == Old.getName(); });
    if (New == Body->arg_end() || New->getType() != Old.getType())
      reportFatalUsageError("a gang's body has no parameter '" + Old.getName() + "' of that type");
    Old.replaceAllUsesWith(New);
  }
  Body->splice(Body->end(), &F);
  F.eraseFromParent();
  return Body;
}

Subject subjectOf(Function &F) {
  Subject S;
  S.K.Entry = &F;
  S.K.Traits.Name = F.getName();
  if (F.arg_size() == 1 && F.getArg(0)->hasByRefAttr())
    S.K.Traits = readTraits(F);
  S.K.Traits.Kind = FALX_KERNEL_ND_RANGE;
  S.K.Traits.Dimensions = 1;
  S.K.Facts.SubGroupSize = 16;
  S.G.Body = withAllParameters(F);
  return S;
}

struct StepsPass : PassInfoMixin<StepsPass> {
  explicit StepsPass(StringRef Words) : Words(Words) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    for (Function *F : to_vector(make_pointer_range(M))) {
      if (F->isDeclaration())
        continue;
      Subject S = subjectOf(*F);
      for (StringRef Word : split(Words, ';')) {
        const auto [Name, Digits] = Word.split('=');
        const Step Run = steps().lookup(Name);
        unsigned Number = 0;
        if (!Run || (!Digits.empty() && !to_integer(Digits, Number)))
          reportFatalUsageError("falx-cpu has no '" + Word + "'; it has " +
                                join(steps().keys(), ", "));
        Run(S, Number);
      }
    }
    return PreservedAnalyses::none();
  }

  std::string Words;
};

bool parse(StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (!Name.consume_front("falx-cpu<") || !Name.consume_back(">"))
    return false;
  Passes.addPass(StepsPass(Name));
  return true;
}

} // namespace
} // namespace falx::compiler::cpu

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-cpu", FALX_VERSION, [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(falx::compiler::cpu::parse);
          }};
}

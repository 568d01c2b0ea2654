#include "device-compiler/Passes.h"

#include "device-compiler/Barriers.h"
#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/VectorIndices.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

#include <mutex>

using namespace llvm;

namespace falx::compiler {
namespace {

bool isBroken(const Module &M, raw_ostream &Why) { return verifyModule(M, &Why); }
[[maybe_unused]] bool isBroken(const Function &F, raw_ostream &Why) {
  return verifyFunction(F, &Why);
}

template <typename IrUnit> void requireValid(const IrUnit &Code, const Twine &NextStep) {
  std::string Problems;
  if (raw_string_ostream Stream(Problems); isBroken(Code, Stream))
    report_fatal_error("the device compiler made invalid IR before " + NextStep +
                       "; please report it:\n" + Problems);
}

struct SimplifierPass : PassInfoMixin<SimplifierPass> {
  Simplifier Simplify;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return Simplify(F) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

template <typename IrUnit>
void runPipeline(IrUnit &Code, StringRef Pipeline, TargetMachine *Machine, bool Vectorize,
                 Simplifier Simplify = {}) {
#ifndef NDEBUG
  // Each of Falx's own passes is followed by one of these pipelines, or by code generation.
  requireValid(Code, Pipeline);
#endif
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization = Vectorize;

  // The managers refer to each other, so they must be destroyed in the reverse of this order.
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;

  // These honour optnone and LLVM's own options, such as -print-after.
  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation OptNone(/*DebugLogging=*/false);
  OptNone.registerCallbacks(Callbacks);
  PrintIRInstrumentation Printer;
  Printer.registerCallbacks(Callbacks);

  PassBuilder Builder(Machine, Tuning, std::nullopt, &Callbacks);
  if (Simplify)
    Builder.registerPeepholeEPCallback([&](FunctionPassManager &Round, OptimizationLevel) {
      Round.addPass(SimplifierPass{{}, Simplify});
    });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);

  PassManager<IrUnit> Passes;
  if (Error Problem = Builder.parsePassPipeline(Passes, Pipeline))
    report_fatal_error(std::move(Problem));
  Passes.run(Code, std::get<AnalysisManager<IrUnit> &>(std::tie(Functions, Modules)));
}

void allowInlining(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.removeFnAttr(Attribute::OptimizeNone);
    F.removeFnAttr(Attribute::NoInline);
    if (F.getCallingConv() == CallingConv::C || F.getCallingConv() == CallingConv::Fast)
      F.addFnAttr(Attribute::AlwaysInline);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->removeFnAttr(Attribute::NoInline);
  }
}

/// Inlines from the leaves up. Each function is first simplified, and then given the passes in
/// More.
void inlineAll(Module &M, StringRef More) {
  allowInlining(M);
  runPasses(M, ("globaldce,cgscc(devirt<4>(inline<only-mandatory>,"
                "function(lower-expect,sroa<modify-cfg>,early-cse,simplifycfg" +
                More + "))),globaldce")
                   .str());
  // None of those passes uses alias analysis.
  for_each(M, makeBarriersOpaque);
}

bool isUserCode(const Function &F) {
  const DIScope *Outermost = nullptr;
  for (const DIScope *Scope = F.getSubprogram(); Scope; Scope = Scope->getScope())
    if (!isa<DIFile, DICompileUnit>(Scope))
      Outermost = Scope;
  return Outermost && !(isa<DINamespace>(Outermost) && Outermost->getName() == "sycl");
}

} // namespace

void setLlvmOption(StringRef Name, StringRef Value) {
  if (cl::Option *Found = cl::getRegisteredOptions().lookup(Name))
    Found->addOccurrence(0, Name, Value);
}

Expected<std::unique_ptr<TargetMachine>> makeTargetMachine(StringRef TripleName,
                                                           StringRef Processor, StringRef Features,
                                                           unsigned OptLevel) {
  static std::once_flag Registered;
  std::call_once(Registered, [] {
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    // With this on, LLVM 22.1 drops the masks of a 64-bit (a & 0xffffff) * (b & 0xffffff) + c.
    setLlvmOption("amdgpu-codegenprepare-mul24", "false");
  });

  const Triple Parsed(TripleName);
  std::string Message;
  const llvm::Target *Found = TargetRegistry::lookupTarget(Parsed, Message);
  if (!Found)
    return failure("this build of LLVM cannot compile for " + TripleName + ": " + Message);
  return std::unique_ptr<TargetMachine>(
      Found->createTargetMachine(Parsed, Processor, Features, TargetOptions(), Reloc::PIC_,
                                 std::nullopt, *CodeGenOpt::getLevel(std::min(OptLevel, 3u))));
}

void runPasses(Module &M, StringRef Pipeline, TargetMachine *Machine) {
  runPipeline(M, Pipeline, Machine, /*Vectorize=*/false);
}

void runPasses(Function &F, StringRef Pipeline, TargetMachine &Machine) {
  runPipeline(F, Pipeline, &Machine, /*Vectorize=*/false);
}

void runPasses(Function &F, StringRef Pipeline) {
  runPipeline(F, Pipeline, nullptr, /*Vectorize=*/false);
}

void optimize(Module &M, TargetMachine &Machine, unsigned OptLevel, Simplifier Simplify) {
  const std::string Pipeline = "default<O" + std::to_string(std::min(OptLevel, 3u)) + ">";
  runPipeline(M, Pipeline, &Machine, OptLevel >= 2, Simplify);
}

void flattenForChecking(Module &M) { inlineAll(M, ""); }

void flatten(Module &M) {
  // The loops over the elements of an id or a vec keep those in memory. Unrolling each where it is
  // written costs far less than unrolling every inlined copy of it, for every target. But a loop
  // that asks for local memory must still ask only once.
  if (Function *Allocate = M.getFunction(factsOf(Builtin::StaticLocalMemory).Symbol))
    Allocate->setCannotDuplicate();
  inlineAll(M, ",loop(loop-unroll-full)");
  // InstCombine waits until the end: it turns small copies into integer loads, and would hide
  // pointers from address space inference if it ran before SROA had seen their uses.
  runPasses(M, "function(instcombine<no-verify-fixpoint>,simplifycfg,sroa<modify-cfg>,early-cse),"
               "globaldce");
}

void inferAddressSpaces(Function &F) {
  // With no target machine, the pass knows nothing of where stack slots are.
  FunctionAnalysisManager Analyses;
  PassBuilder().registerFunctionAnalyses(Analyses);
  InferAddressSpacesPass(GenericSpace).run(F, Analyses);
}

bool isDebugBuild(const Module &M, const Options &Choices) {
  return Choices.OptLevel == 0 && any_of(M.debug_compile_units(), [](const DICompileUnit *Source) {
           return Source->getEmissionKind() == DICompileUnit::FullDebug;
         });
}

void flattenForDebugging(Module &M) {
  allowInlining(M);
  for (Function &F : M)
    if (!F.isDeclaration() && isUserCode(F)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::OptimizeNone);
    }
  runPasses(M, "globaldce,function(sroa<modify-cfg>,early-cse,simplifycfg)");
  allowInlining(M);
  runPasses(M, "always-inline,globaldce,function(instsimplify)");
}

Expected<std::string> emit(Module &M, TargetMachine &Machine, OutputKind Kind) {
  for_each(M, boundVectorIndices);
  requireValid(M, "code generation");
  SmallString<0> Bytes;
  raw_svector_ostream Stream(Bytes);
  legacy::PassManager Passes;
  const auto Type =
      Kind == OutputKind::Object ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile;
  if (Machine.addPassesToEmitFile(Passes, Stream, nullptr, Type))
    return failure("this build of LLVM cannot emit code for " + M.getTargetTriple().str());
  Passes.run(M);
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    return failure("LLVM reported an error while it generated code");
  return std::string(Bytes);
}

} // namespace falx::compiler

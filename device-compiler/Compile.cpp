// The steps from stored kernel IR to an image that are the same for every target.
#include "device-compiler/Barriers.h"
#include "device-compiler/Builtins.h"
#include "device-compiler/Constants.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/EntrySymbols.h"
#include "device-compiler/Globals.h"
#include "device-compiler/KernelIr.h"
#include "device-compiler/Linking.h"
#include "device-compiler/LlvmFailures.h"
#include "device-compiler/Marks.h"
#include "device-compiler/Packing.h"
#include "device-compiler/Passes.h"
#include "device-compiler/Places.h"
#include "device-compiler/Tangles.h"
#include "device-compiler/WorkGroupStatics.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler {
namespace {

Expected<const TargetCompiler *> compilerFor(const Target &For) {
  if (For.Triple == format::AmdTriple)
    return &amdCompiler();
  if (For.Triple == format::NvidiaTriple)
    return &nvidiaCompiler();
  if (For.Triple == format::CpuTriple)
    return &cpuCompiler();
  return failure("there is no device compiler for '" + For.Triple + "'");
}

Error loadKernels(Unit &Work, const Request &Wanted) {
  if (Wanted.Modules.empty())
    return failure("no kernel IR was given to the device compiler");
  Module &M = Work.M;
  for (const std::string &Name : Wanted.Kernels)
    M.getOrInsertFunction(Name, Type::getVoidTy(M.getContext()));
  if (Error Problem = linkNeeded(M, Wanted.Modules.front()))
    return Problem;
  for (const std::string &Name : Wanted.Kernels) {
    Function *Entry = M.getFunction(Name);
    if (Entry->isDeclaration() || Entry->arg_size() != 1 || !Entry->getArg(0)->hasByRefAttr())
      return failure("the kernel IR has no kernel " + readable(Name));
    Work.Kernels.push_back({Entry, readTraits(*Entry), {}});
  }
  return Error::success();
}

/// Imports can have imports of their own, in any of the modules.
Error linkImports(Module &M, ArrayRef<StringRef> Modules) {
  const auto Definitions = [&] {
    return count_if(M.global_values(), [](GlobalValue &Symbol) { return !Symbol.isDeclaration(); });
  };
  for (ptrdiff_t Before = 0; Modules.size() > 1 && Before != Definitions();) {
    Before = Definitions();
    for (StringRef Bitcode : Modules)
      if (Error Problem = linkNeeded(M, Bitcode))
        return Problem;
  }
  return Error::success();
}

Error checkSupport(const Kernel &K, const TargetCompiler &Compiler, const Target &For) {
  const unsigned Size = K.Traits.SubGroupSize;
  if (Size && !Compiler.hasSubGroupSize(For.Arch, Size))
    return failure("the kernel " + readable(K.Traits.Name) + " requires a sub-group size of " +
                   Twine(Size) + ", which " + For.Arch + " does not have");
  for (const GlobalValue *Symbol : reachableFrom(*K.Entry))
    if (isUnresolved(*Symbol))
      return failure("the kernel " + readable(K.Traits.Name) + " uses " +
                     readable(Symbol->getName()) +
                     ", which has no definition for devices; define it with SYCL_EXTERNAL in a "
                     "file that is linked into the program");
  return Error::success();
}

/// Leaves only the kernels that the target can have, and the code that they use.
Error selectKernels(Unit &Work, const TargetCompiler &Compiler, bool AheadOfTime) {
  for (GlobalValue &Symbol : Work.M.global_values())
    if (!Symbol.isDeclaration())
      Symbol.setLinkage(GlobalValue::InternalLinkage);
  std::vector<Kernel> Selected;
  for (Kernel &K : Work.Kernels) {
    if (Error Problem = checkSupport(K, Compiler, Work.For)) {
      if (!AheadOfTime)
        return Problem;
      consumeError(std::move(Problem));
      continue;
    }
    K.Entry->setLinkage(GlobalValue::ExternalLinkage);
    K.Entry->setDSOLocal(false);
    Selected.push_back(std::move(K));
  }
  Work.Kernels = std::move(Selected);
  runPasses(Work.M, "globaldce");
  return Error::success();
}

/// Whether `Callee` is an intrinsic that only another kind of device has.
bool isForeignIntrinsic(const Function &Callee, const Target &For) {
  const StringRef Own = Triple::getArchTypePrefix(Triple(For.Triple).getArch());
  return Callee.isTargetIntrinsic() && !Callee.getName().starts_with(("llvm." + Own + ".").str());
}

/// Refuses a call in a flattened kernel that the target cannot make.
Error checkCall(const CallBase &Call, const Kernel &K, const Target &For) {
  const auto Refuse = [&](const Twine &Why) {
    return failureAt(Call, "the kernel " + readable(K.Traits.Name) + " calls " + Why);
  };
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee)
    return Refuse("a function through a pointer; use a function object instead");
  if (!Callee->isDeclaration())
    return Refuse(readable(Callee->getName()) +
                  ", which is recursive, variadic, or declared with two different types; "
                  "kernels cannot call such functions");
  if (isForeignIntrinsic(*Callee, For))
    return Refuse(Callee->getName() + ", which " + For.Arch +
                  " does not have; keep this builtin to the targets that have it");
  for (unsigned Index = 0; Index < factsOf(calledBuiltin(Call)).ConstantArguments; ++Index)
    if (!isa<ConstantInt>(Call.getArgOperand(Index)))
      return Refuse(Callee->getName() + ", whose argument " + Twine(Index + 1) +
                    " must be a constant");
  return Error::success();
}

Error inspectCalls(Kernel &K, const Target &For) {
  for (Instruction &I : instructions(K.Entry)) {
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isInlineAsm())
      if (Error Problem = checkCall(*Call, K, For))
        return Problem;
    if (calledBuiltin(I) == Builtin::Log)
      K.Facts.Flags |= format::UsesLog;
  }
  return Error::success();
}

Error prepare(Unit &Work, const Request &Wanted, const TargetCompiler &Compiler) {
  Module &M = Work.M;
  if (Error Problem = loadKernels(Work, Wanted))
    return Problem;
  // The file that holds the kernels chooses the optimisation level.
  const unsigned OptLevel = readOptions(M).OptLevel;
  if (Error Problem = linkImports(M, Wanted.Modules))
    return Problem;
  Work.Choices = readOptions(M);
  Work.Choices.OptLevel = OptLevel;
  if (Error Problem = linkCommonLibrary(M))
    return Problem;
  if (Error Problem = selectKernels(Work, Compiler, Wanted.AheadOfTime))
    return Problem;

  // GPUs run checked kernels unchecked. Checked IR was barely simplified, so it is flattened again.
  const bool Unchecks =
      Work.For.Triple != format::CpuTriple && std::exchange(Work.Choices.Checked, false);
  if (!Work.Choices.Checked)
    for (const Builtin Mark : Marks)
      dropMarks(M, Mark);
  if (Work.For.Triple != format::CpuTriple || Work.Choices.Checked)
    dropMarks(M, Builtin::MarkItemLoop);
  if (Unchecks || any_of(M, [](const Function &F) { return F.hasLocalLinkage(); }))
    flattenFor(M, Work.Choices);
  Expected<bool> Folded = foldConstants(Work, Wanted.Constants);
  if (!Folded)
    return Folded.takeError();
  if (*Folded)
    flattenFor(M, Work.Choices);

  for (Kernel &K : Work.Kernels) {
    if (Error Problem = inspectCalls(K, Work.For))
      return Problem;
    // Flattening has done this, but not to kernel IR that an older Falx stored.
    makeBarriersOpaque(*K.Entry);
  }
  if (Error Problem = placeWorkGroupStatics(Work))
    return Problem;
  if (Error Problem = trackTangles(Work))
    return Problem;
  if (Error Problem = passDeviceGlobals(Work))
    return Problem;
  passRootCounter(Work);
  return Error::success();
}

Expected<Image> compileIn(LLVMContext &Context, const Request &Wanted, LlvmFailures &Failures) {
  auto Compiler = compilerFor(Wanted.For);
  if (!Compiler)
    return Compiler.takeError();
  Module M("falx", Context);
  Unit Work{M, {}, Wanted.For, {}, Wanted.CodeObject, Wanted.Assumptions};
  if (Error Problem = prepare(Work, Wanted, **Compiler))
    return Problem;
  if (Work.Kernels.empty())
    return packTargetCode({}, Work);
  nameEntries(Work);
  Failures.rememberPlaces(M);
  Expected<TargetCode> Code = (*Compiler)->compile(Work);
  if (!Code)
    return Code.takeError();
  return packTargetCode(std::move(*Code), Work);
}

} // namespace

Expected<Image> compileInThisProcess(const Request &Work, function_ref<void(Error)> OnFatal) {
  LLVMContext Context;
  LlvmFailures Failures(Context, Work.For.Arch, OnFatal);
  Expected<Image> Result = compileIn(Context, Work, Failures);
  // What LLVM reported is the cause of any later failure.
  if (Error Reported = Failures.takeError()) {
    consumeError(Result.takeError());
    return Reported;
  }
  return Result;
}

} // namespace falx::compiler

#include "device-compiler/KernelIr.h"

#include "device-compiler/ArgumentCopies.h"
#include "device-compiler/Builtins.h"
#include "device-compiler/Constants.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/KnownCalls.h"
#include "device-compiler/Linking.h"
#include "device-compiler/Packing.h"
#include "device-compiler/Passes.h"
#include "device-compiler/Places.h"
#include "device-compiler/Retarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace falx::compiler {
namespace {

// Stored objects hold these names.
constexpr StringLiteral KindKey = "falx-kind";
constexpr StringLiteral DimensionsKey = "falx-dimensions";
constexpr StringLiteral GroupSizeKeys[] = {"falx-group-size-0", "falx-group-size-1",
                                           "falx-group-size-2"};
constexpr StringLiteral SubGroupSizeKey = "falx-sub-group-size";
constexpr StringLiteral AccessorsKey = "falx-accessors";
constexpr StringLiteral LineKey = "falx-line";
constexpr StringLiteral OptLevelKey = "falx.opt-level";
constexpr StringLiteral CheckedKey = "falx.checked";
constexpr StringLiteral UnsafeAtomicsKey = "falx.unsafe-atomics";

void writeTraits(Function &Entry, const KernelTraits &Traits) {
  Entry.addFnAttr(KindKey, std::to_string(Traits.Kind));
  Entry.addFnAttr(DimensionsKey, std::to_string(Traits.Dimensions));
  for (auto [Key, Size] : zip(GroupSizeKeys, Traits.GroupSize))
    if (Size)
      Entry.addFnAttr(Key, std::to_string(Size));
  if (Traits.SubGroupSize)
    Entry.addFnAttr(SubGroupSizeKey, std::to_string(Traits.SubGroupSize));
  if (!Traits.AccessorOffsets.empty())
    Entry.addFnAttr(AccessorsKey, join(map_range(Traits.AccessorOffsets,
                                                 [](unsigned Offset) { return utostr(Offset); }),
                                       ","));
  if (const StringRef Line = StringRef(Traits.Location).rsplit(':').second; !Line.empty())
    Entry.addFnAttr(LineKey, Line);
}

void writeOptions(Module &M, const Options &Choices) {
  // These say how the choices of files that are linked together combine.
  M.addModuleFlag(Module::Min, OptLevelKey, Choices.OptLevel);
  M.addModuleFlag(Module::Max, CheckedKey, Choices.Checked);
  M.addModuleFlag(Module::Min, UnsafeAtomicsKey, Choices.UnsafeAtomics);
}

/// Clang passes a function object by reference, or as its only member. This gives `Body` the one
/// signature that targets know.
Function *replaceEntry(Function &Body, const KernelTraits &Traits) {
  LLVMContext &Context = Body.getContext();
  IRBuilder<> Builder(Context);
  auto *Signature = FunctionType::get(Builder.getVoidTy(), Builder.getPtrTy(ConstantSpace), false);
  Function *Entry = Function::Create(Signature, GlobalValue::ExternalLinkage, "", Body.getParent());
  Entry->takeName(&Body);
  Entry->setCallingConv(CallingConv::AMDGPU_KERNEL);
  Entry->addFnAttrs(AttrBuilder(Context, Body.getAttributes().getFnAttrs()));
  Entry->removeFnAttr(Attribute::AlwaysInline);
  Entry->setSubprogram(Body.getSubprogram());
  Entry->splice(Entry->begin(), &Body);
  writeTraits(*Entry, Traits);

  const Align Alignment(Traits.ArgumentAlignment);
  Argument *Bytes = Entry->getArg(0);
  Bytes->setName("argument");
  Bytes->addAttrs(AttrBuilder(Context)
                      .addByRefAttr(ArrayType::get(Builder.getInt8Ty(), Traits.ArgumentSize))
                      .addAlignmentAttr(Alignment)
                      .addAttribute(Attribute::NoAlias)
                      .addAttribute(Attribute::ReadOnly));
  Builder.SetInsertPoint(Entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Old : Body.args())
    Old.replaceAllUsesWith(Old.hasByRefAttr()
                               ? static_cast<Value *>(Bytes)
                               : Builder.CreateAlignedLoad(Old.getType(), Bytes, Alignment));
  Body.eraseFromParent();
  return Entry;
}

/// Leaves entries and SYCL_EXTERNAL functions as the only definitions that the module offers.
void internalize(Module &M) {
  // Lists such as llvm.used and llvm.global_ctors are the host's business. A device runs no
  // initializers, and Clang emits them only because a kernel named a static of a host function.
  for (GlobalVariable &List : make_early_inc_range(M.globals()))
    if (List.hasAppendingLinkage())
      List.eraseFromParent();
  for (GlobalAlias &Alias : M.aliases())
    Alias.replaceAllUsesWith(Alias.getAliasee());
  for (GlobalValue &Symbol : M.global_values()) {
    if (auto *Object = dyn_cast<GlobalObject>(&Symbol))
      Object->setComdat(nullptr);
    Symbol.setVisibility(GlobalValue::DefaultVisibility);
    const bool IsExport =
        !isa<GlobalVariable>(Symbol) && (Symbol.hasExternalLinkage() || Symbol.hasWeakLinkage());
    if (!Symbol.isDeclaration() && !IsExport)
      Symbol.setLinkage(GlobalValue::InternalLinkage);
  }
}

/// Clang takes every call in device code to be convergent, which pins it in place.
void freePureCalls(Module &M) {
  for (Function &F : M) {
    const bool IsPureBuiltin =
        builtinNamed(F.getName()) != Builtin::None && F.doesNotAccessMemory();
    if (!F.isDeclaration() || !(IsPureBuiltin || isMathFunction(F.getName())))
      continue;
    F.setNotConvergent();
    for (User *Caller : F.users())
      if (auto *Call = dyn_cast<CallBase>(Caller))
        Call->setNotConvergent();
  }
}

/// This step runs inside Clang, so it catches what the compile worker's death would otherwise show.
/// The kernels share their functions until it is done, so it can blame no single one of them.
Error flattenOrExplain(Module &M, ArrayRef<KernelTraits> Kernels, const Options &Choices) {
  CrashRecoveryContext::Enable();
  if (CrashRecoveryContext().RunSafely([&] { flattenFor(M, Choices); }))
    return Error::success();
  return make_error<CompileError>(
      Kernels.size() > 1
          ? "the device compiler crashed while it inlined this kernel or another of its file; "
            "please report this to Falx"
          : "the device compiler crashed while it inlined device code; please report this to Falx",
      /*Place=*/"", Kernels.empty() ? "" : Kernels.front().Name);
}

unsigned readFlag(const Module &M, StringRef Key) {
  auto *Value = mdconst::extract_or_null<ConstantInt>(M.getModuleFlag(Key));
  return Value ? Value->getZExtValue() : 0;
}

} // namespace

KernelTraits readTraits(const Function &Entry) {
  KernelTraits Traits;
  Traits.Name = Entry.getName();
  Traits.Kind = Entry.getFnAttributeAsParsedInteger(KindKey);
  Traits.Dimensions = Entry.getFnAttributeAsParsedInteger(DimensionsKey);
  Traits.ArgumentSize = Entry.getParamByRefType(0)->getArrayNumElements();
  Traits.ArgumentAlignment = Entry.getParamAlign(0).valueOrOne().value();
  for (auto [Key, Size] : zip(GroupSizeKeys, Traits.GroupSize))
    Size = Entry.getFnAttributeAsParsedInteger(Key);
  Traits.SubGroupSize = Entry.getFnAttributeAsParsedInteger(SubGroupSizeKey);
  for (StringRef Digits : split(Entry.getFnAttribute(AccessorsKey).getValueAsString(), ','))
    if (unsigned Offset = 0; to_integer(Digits, Offset))
      Traits.AccessorOffsets.push_back(Offset);
  return Traits;
}

unsigned readLine(const Function &Entry) { return Entry.getFnAttributeAsParsedInteger(LineKey); }

Options readOptions(const Module &M) {
  return {readFlag(M, OptLevelKey), readFlag(M, CheckedKey) != 0,
          readFlag(M, UnsafeAtomicsKey) != 0};
}

void flattenFor(Module &M, const Options &Choices) {
  freePureCalls(M);
  const bool KeepsSource = isDebugBuild(M, Choices) || Choices.Checked;
  if (isDebugBuild(M, Choices))
    flattenForDebugging(M);
  else if (Choices.Checked)
    flattenForChecking(M);
  else
    flatten(M);
  // A kernel that is harder to debug is better than one that is refused.
  if (hasDoubtfulCalls(M))
    resolveKnownCalls(M);
  if (KeepsSource)
    return;
  for (Function &F : M)
    if (F.hasKernelCallingConv())
      forwardArgumentCopies(F);
}

Expected<Image> makeKernelIr(Module &M, ArrayRef<KernelTraits> Kernels, const Options &Choices,
                             StringRef Arch) {
  Image Result;
  recordPlaces(M);
  internalize(M);
  for (const KernelTraits &Traits : Kernels) {
    Function *Body = M.getFunction(Traits.Name);
    if (!Body || Body->isDeclaration() || Body->arg_size() > 1)
      return failure("the device pass made no entry for the kernel " + readable(Traits.Name));
    replaceEntry(*Body, Traits);
    Result.Kernels.push_back(Traits.Name);
  }
  writeOptions(M, Choices);
  if (Error Problem = flattenOrExplain(M, Kernels, Choices))
    return Problem;

  for (const GlobalValue &Symbol : M.global_values()) {
    const auto *F = dyn_cast<Function>(&Symbol);
    if (!Symbol.isDeclaration() && !Symbol.hasLocalLinkage() && !(F && F->hasKernelCallingConv()))
      Result.Exports.push_back(Symbol.getName().str());
  }
  if (Error Problem = findImports(M).moveInto(Result.Imports))
    return Problem;
  auto Constants = findConstants(M);
  if (!Constants)
    return Constants.takeError();

  raw_string_ostream Stream(Result.Payload);
  WriteBitcodeToFile(M, Stream);
  packKernelIr(Result, *Constants, Kernels, Arch);
  return Result;
}

} // namespace falx::compiler

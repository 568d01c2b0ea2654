#include "device-compiler/Linking.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Globals.h"
#include "device-compiler/WorkGroupStatics.h"
#include "device-compiler/library/Embedded.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr StringLiteral MathFunctions[] = {
    "acos",      "acosh",     "asin",  "asinh",     "atan",   "atan2",  "atanh",  "cbrt",
    "ceil",      "copysign",  "cos",   "cosh",      "erf",    "erfc",   "exp",    "exp10",
    "exp2",      "expm1",     "fabs",  "fdim",      "floor",  "fma",    "fmax",   "fmin",
    "fmod",      "frexp",     "hypot", "ilogb",     "ldexp",  "lgamma", "llrint", "llround",
    "log",       "log10",     "log1p", "log2",      "logb",   "lrint",  "lround", "modf",
    "nearbyint", "nextafter", "pow",   "remainder", "remquo", "rint",   "round",  "roundeven",
    "scalbln",   "scalbn",    "sin",   "sincos",    "sinh",   "sqrt",   "tan",    "tanh",
    "tgamma",    "trunc"};

/// Those that sycl/detail/libm.hpp adds to C's.
constexpr StringLiteral OwnMathFunctions[] = {"__falx_cbrt", "__falx_cospi", "__falx_sinpi",
                                              "__falx_tanpi"};

Expected<std::unique_ptr<Module>> open(StringRef Bitcode, LLVMContext &Context) {
  auto Opened = getLazyBitcodeModule(MemoryBufferRef(Bitcode, "falx"), Context,
                                     /*ShouldLazyLoadMetadata=*/true);
  if (!Opened)
    return failure("cannot read kernel IR: " + toString(Opened.takeError()) +
                   "; rebuild the program with this version of Falx");
  return Opened;
}

bool definesAnythingFor(const Module &Source, const Module &M) {
  return any_of(M.global_values(), [&](const GlobalValue &Wanted) {
    const GlobalValue *Found =
        Wanted.isDeclaration() ? Source.getNamedValue(Wanted.getName()) : nullptr;
    return Found && !Found->isDeclaration() && !Found->hasLocalLinkage();
  });
}

/// Whether `Name` is one of the functions through which the standard library gives up.
bool isFatal(StringRef Name) {
  if (is_contained({"abort", "__cxa_pure_virtual", "_ZSt9terminatev"}, Name))
    return true;
  if (!Name.consume_front("_ZSt"))
    return false;
  Name = Name.drop_while(isDigit);
  return Name.starts_with("__throw_") || Name.starts_with("__glibcxx_assert_fail");
}

void defineAsTrap(Function &F) {
  BasicBlock *Body = BasicBlock::Create(F.getContext(), "", &F);
  CallInst::Create(Intrinsic::getOrInsertDeclaration(F.getParent(), Intrinsic::trap), "", Body);
  new UnreachableInst(F.getContext(), Body);
  F.setLinkage(GlobalValue::InternalLinkage);
  F.setSubprogram(nullptr);
}

/// Drops the attributes that tie a library function to the processor it was built for.
void makePortable(GlobalValue &Symbol) {
  Symbol.setVisibility(GlobalValue::DefaultVisibility);
  Symbol.setLinkage(GlobalValue::InternalLinkage);
  if (auto *Object = dyn_cast<GlobalObject>(&Symbol))
    Object->setComdat(nullptr);
  if (auto *F = dyn_cast<Function>(&Symbol))
    for (Attribute Entry : F->getAttributes().getFnAttrs())
      if (Entry.isStringAttribute())
        F->removeFnAttr(Entry.getKindAsString());
}

} // namespace

Error linkNeeded(Module &M, StringRef Bitcode) {
  auto Source = open(Bitcode, M.getContext());
  if (!Source)
    return Source.takeError();
  if (definesAnythingFor(**Source, M) &&
      Linker::linkModules(M, std::move(*Source), Linker::LinkOnlyNeeded))
    return failure("cannot link kernel IR");
  return Error::success();
}

Error linkLibrary(Module &M, StringRef Bitcode) {
  auto Source = open(Bitcode, M.getContext());
  if (!Source)
    return Source.takeError();
  if (!definesAnythingFor(**Source, M))
    return Error::success();
  if (Error Problem = (*Source)->materializeMetadata())
    return Problem;
  // The user's flags, such as -fshort-wchar, must not conflict with the library's.
  for (NamedMDNode &Node : make_early_inc_range((*Source)->named_metadata()))
    (*Source)->eraseNamedMetadata(&Node);
  (*Source)->setTargetTriple(M.getTargetTriple());
  (*Source)->setDataLayout(M.getDataLayout());

  const auto Internalize = [](Module &Linked, const StringSet<> &Added) {
    for (GlobalValue &Symbol : Linked.global_values())
      if (!Symbol.isDeclaration() && Added.contains(Symbol.getName()))
        makePortable(Symbol);
  };
  if (Linker::linkModules(M, std::move(*Source), Linker::LinkOnlyNeeded, Internalize))
    return failure("cannot link the device library");
  return Error::success();
}

Error linkCommonLibrary(Module &M) {
  if (any_of(M.global_values(), isUnresolved))
    if (Error Problem = linkLibrary(M, library::Common))
      return Problem;
  for (Function &F : M)
    if (F.isDeclaration() && isFatal(F.getName()))
      defineAsTrap(F);
  return Error::success();
}

bool isMathFunction(StringRef Name) {
  const auto IsListed = [](StringRef Base) {
    return is_contained(MathFunctions, Base) || is_contained(OwnMathFunctions, Base);
  };
  return Name == "lgamma_r" || Name == "lgammaf_r" || IsListed(Name) ||
         (Name.consume_back("f") && IsListed(Name));
}

bool isUnresolved(const GlobalValue &Symbol) {
  if (!Symbol.isDeclaration() || Symbol.use_empty() || isDeviceGlobal(Symbol) ||
      isWorkGroupStatic(Symbol))
    return false;
  const StringRef Name = Symbol.getName();
  return !Name.starts_with("llvm.") && !isMathFunction(Name) && builtinNamed(Name) == Builtin::None;
}

Expected<std::vector<std::string>> findImports(const Module &M) {
  std::vector<std::string> Imports;
  for (const GlobalValue &Symbol : M.global_values())
    if (isUnresolved(Symbol) && !isFatal(Symbol.getName()))
      Imports.push_back(Symbol.getName().str());
  if (Imports.empty())
    return Imports;

  auto Common = open(library::Common, M.getContext());
  if (!Common)
    return Common.takeError();
  std::erase_if(Imports, [&](const std::string &Name) {
    const GlobalValue *Found = (*Common)->getNamedValue(Name);
    return Found && !Found->isDeclaration() && !Found->hasLocalLinkage();
  });
  return Imports;
}

std::vector<const GlobalValue *> reachableFrom(const Function &F) {
  SetVector<const Constant *> Seen;
  const auto AddOperands = [&](const User &Holder) {
    for (const Value *Operand : Holder.operands())
      if (isa_and_nonnull<Constant>(Operand) && !isa<ConstantData>(Operand))
        Seen.insert(cast<Constant>(Operand));
  };

  std::vector<const GlobalValue *> Symbols;
  Seen.insert(&F);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    const Constant *Current = Seen[Next];
    AddOperands(*Current);
    if (const auto *Body = dyn_cast<Function>(Current))
      for (const Instruction &I : instructions(Body))
        AddOperands(I);
    if (Next > 0 && isa<GlobalValue>(Current))
      Symbols.push_back(cast<GlobalValue>(Current));
  }
  return Symbols;
}

bool isUseIn(const Use &Each, const Function &F) {
  const auto *Reader = dyn_cast<Instruction>(Each.getUser());
  return Reader && Reader->getFunction() == &F;
}

} // namespace falx::compiler

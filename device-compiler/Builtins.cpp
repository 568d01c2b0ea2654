#include "device-compiler/Builtins.h"

#include "sycl/detail/device_builtins.hpp"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <type_traits>

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr BuiltinFacts Table[] = {
    {"", 0, Callers::AnyItem},
#define FALX_BUILTIN(Enumerator, Name, Constants, CalledBy)                                        \
  {"__falx_" #Name, Constants, Callers::CalledBy},
#include "device-compiler/Builtins.def"
};

template <typename T> Type *irType(LLVMContext &Context) {
  if constexpr (std::is_void_v<T>)
    return Type::getVoidTy(Context);
  else if constexpr (std::is_pointer_v<T>)
    return PointerType::getUnqual(Context);
  else if constexpr (std::is_same_v<T, bool>)
    return Type::getInt1Ty(Context);
  else if constexpr (std::is_floating_point_v<T>)
    return Type::getScalarTy<T>(Context);
  else
    return Type::getIntNTy(Context, sizeof(T) * CHAR_BIT);
}

/// The IR type of a C++ function. The pointer serves only to deduce the types.
template <typename Result, typename... Parameters>
FunctionType *irSignature(LLVMContext &Context, Result (*)(Parameters...) noexcept) {
  return FunctionType::get(irType<Result>(Context), {irType<Parameters>(Context)...}, false);
}

FunctionType *signatureOf(LLVMContext &Context, Builtin Which) {
  switch (Which) {
#define FALX_BUILTIN(Enumerator, Name, Constants, CalledBy)                                        \
  case Builtin::Enumerator:                                                                        \
    return irSignature(Context, decltype(&sycl::detail::__falx_##Name){});
#include "device-compiler/Builtins.def"
  case Builtin::None:
    break;
  }
  llvm_unreachable("Builtin::None has no signature");
}

} // namespace

const BuiltinFacts &factsOf(Builtin Which) { return Table[static_cast<unsigned>(Which)]; }

Builtin builtinNamed(StringRef Symbol) {
  if (!Symbol.consume_front("__falx_"))
    return Builtin::None;
  return StringSwitch<Builtin>(Symbol)
#define FALX_BUILTIN(Enumerator, Name, Constants, CalledBy) .Case(#Name, Builtin::Enumerator)
#include "device-compiler/Builtins.def"
      .Default(Builtin::None);
}

Builtin calledBuiltin(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() ? builtinNamed(Callee->getName()) : Builtin::None;
}

SmallVector<CallInst *> callsOf(Module &M, Builtin Which) {
  SmallVector<CallInst *> Calls;
  if (Function *Callee = M.getFunction(factsOf(Which).Symbol))
    for (Use &Each : Callee->uses())
      if (auto *Call = dyn_cast<CallInst>(Each.getUser()); Call && Call->isCallee(&Each))
        Calls.push_back(Call);
  return Calls;
}

Function &declareBuiltin(Module &M, Builtin Which) {
  const BuiltinFacts &Facts = factsOf(Which);
  auto &Declared = *cast<Function>(
      M.getOrInsertFunction(Facts.Symbol, signatureOf(M.getContext(), Which)).getCallee());
  // This keeps LLVM from copying a call into each side of a branch.
  if (Facts.CalledBy != Callers::AnyItem)
    Declared.setConvergent();
  return Declared;
}

} // namespace falx::compiler

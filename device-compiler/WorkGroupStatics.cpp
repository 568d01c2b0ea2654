#include "device-compiler/WorkGroupStatics.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Linking.h"

#include "falx/records.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace falx::compiler {
namespace {

/// In kernel IR a variable is a declaration with this before its name. Stored objects hold it.
constexpr StringLiteral Prefix = "__falx_local.";

/// Whether Clang made this type for the class, or for an array of it.
bool isTheClass(Type *Ty) {
  while (Ty->isArrayTy())
    Ty = Ty->getArrayElementType();
  const auto *Class = dyn_cast<StructType>(Ty);
  return Class && Class->hasName() &&
         Class->getName().rtrim("0123456789").rtrim('.') ==
             "class.sycl::ext::oneapi::experimental::work_group_static";
}

/// Code reaches a variable through casts to the generic address space, where the new one lies.
void replaceByDeclaration(Module &M, Value &Variable, Type *Ty, Align Alignment,
                          const Twine &Name) {
  auto *Declared = new GlobalVariable(M, Ty, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                                      nullptr, Prefix + Name, nullptr, GlobalValue::NotThreadLocal,
                                      /*AddressSpace=*/0);
  Declared->setAlignment(Alignment);
  for (User *Each : make_early_inc_range(Variable.users())) {
    auto *I = dyn_cast<Instruction>(Each);
    const bool IsCast = isa<AddrSpaceCastInst>(Each) && Each->getType() == Declared->getType();
    if (IsCast)
      I->replaceAllUsesWith(Declared);
    if (IsCast || (I && I->isLifetimeStartOrEnd()))
      I->eraseFromParent();
  }
  Variable.replaceAllUsesWith(
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(Declared, Variable.getType()));
}

/// Returns whether the kernel uses any.
bool placeIn(Function &Entry) {
  Module &M = *Entry.getParent();
  const auto IsInKernel = [&](const Use &Each) { return isUseIn(Each, Entry); };
  bool Found = false;
  for (GlobalVariable &Variable : M.globals()) {
    if (!isWorkGroupStatic(Variable))
      continue;
    convertUsersOfConstantsToInstructions(&Variable, &Entry);
    if (none_of(Variable.uses(), IsInKernel))
      continue;
    Found = true;
    IRBuilder<> Builder(&*Entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    CallInst *Address = Builder.CreateCall(
        &declareBuiltin(M, Builtin::StaticLocalMemory),
        {Builder.getInt64(M.getDataLayout().getTypeAllocSize(Variable.getValueType())),
         Builder.getInt64(Variable.getAlign().valueOrOne().value())});
    Variable.replaceUsesWithIf(Address, IsInKernel);
  }
  return Found;
}

} // namespace

void declareWorkGroupStatics(Module &M, StringRef FileSuffix) {
  const auto NameOf = [&](const GlobalValue &Symbol) {
    return (Symbol.getName() + (Symbol.hasLocalLinkage() ? FileSuffix : "")).str();
  };
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (isTheClass(Variable.getValueType()) && !isWorkGroupStatic(Variable)) {
      replaceByDeclaration(M, Variable, Variable.getValueType(), Variable.getAlign().valueOrOne(),
                           NameOf(Variable));
      Variable.eraseFromParent();
    }
  // One at block scope is static whether it says so or not. Nothing has been inlined yet.
  for (Function &F : M) {
    unsigned Count = 0;
    SmallVector<AllocaInst *> Variables;
    if (!F.isDeclaration())
      for (Instruction &I : F.getEntryBlock())
        if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isTheClass(Slot->getAllocatedType()))
          Variables.push_back(Slot);
    for (AllocaInst *Slot : Variables) {
      replaceByDeclaration(M, *Slot, Slot->getAllocatedType(), Slot->getAlign(),
                           NameOf(F) + "." + Twine(Count++));
      Slot->eraseFromParent();
    }
  }
}

bool isWorkGroupStatic(const GlobalValue &Symbol) { return Symbol.getName().starts_with(Prefix); }

Error placeWorkGroupStatics(Unit &Work) {
  for (Kernel &K : Work.Kernels)
    if (placeIn(*K.Entry) && K.Traits.Kind != FALX_KERNEL_ND_RANGE)
      return failure("the kernel " + readable(K.Traits.Name) +
                     " uses a work_group_static, and has no work-groups; launch it with an "
                     "nd_range");
  for (GlobalVariable &Variable : make_early_inc_range(Work.M.globals())) {
    if (!isWorkGroupStatic(Variable))
      continue;
    Variable.removeDeadConstantUsers();
    if (!Variable.use_empty())
      return failure("a constant holds the address of a work_group_static, which differs between "
                     "work-groups; take the address inside the kernel");
    Variable.eraseFromParent();
  }
  return Error::success();
}

} // namespace falx::compiler

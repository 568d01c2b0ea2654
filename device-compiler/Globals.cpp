#include "device-compiler/Globals.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Linking.h"
#include "format/Launch.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

#include <map>

using namespace llvm;

namespace falx::compiler {

/// In kernel IR a variable is a declaration with this before its name. Stored objects hold it.
static constexpr StringLiteral Prefix = "__falx_global.";

void declareDeviceGlobal(GlobalVariable &Variable, StringRef Name) {
  Variable.setInitializer(nullptr);
  Variable.setComdat(nullptr);
  Variable.setLinkage(GlobalValue::ExternalLinkage);
  Variable.setConstant(false);
  Variable.clearMetadata();
  Variable.setName(Prefix + Name);
}

bool isDeviceGlobal(const GlobalValue &Symbol) { return Symbol.getName().starts_with(Prefix); }

/// Makes the argument longer by an address, and returns that as a pointer of type `Wanted`.
static Value *appendAddress(Kernel &K, Type *Wanted) {
  const unsigned Offset = format::firstGlobalOffset(K.Traits.ArgumentSize);
  const Align AddressAlignment(format::AddressBytes);
  K.Traits.ArgumentSize = Offset + format::AddressBytes;
  K.Traits.ArgumentAlignment = std::max(K.Traits.ArgumentAlignment, format::AddressBytes);

  IRBuilder<> Builder(K.Entry->getContext());
  Argument *Bytes = K.Entry->getArg(0);
  Bytes->addAttrs(AttrBuilder(Builder.getContext())
                      .addByRefAttr(ArrayType::get(Builder.getInt8Ty(), K.Traits.ArgumentSize))
                      .addAlignmentAttr(K.Traits.ArgumentAlignment));
  Builder.SetInsertPoint(K.Entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Slot = Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Bytes, Offset);
  Value *Address = Builder.CreateAlignedLoad(Builder.getPtrTy(), Slot, AddressAlignment);
  return Builder.CreateAddrSpaceCast(Address, Wanted);
}

static void passTo(Kernel &K, GlobalVariable &Variable) {
  const auto IsInKernel = [&](const Use &Each) { return isUseIn(Each, *K.Entry); };
  if (none_of(Variable.uses(), IsInKernel))
    return;
  K.Globals.push_back(Variable.getName().drop_front(Prefix.size()).str());
  Variable.replaceUsesWithIf(appendAddress(K, Variable.getType()), IsInKernel);
}

Error passDeviceGlobals(Unit &Work) {
  // In the order of their names, so that every image of a kernel takes the same argument.
  std::map<StringRef, GlobalVariable *> ByName;
  for (GlobalVariable &Variable : Work.M.globals())
    if (isDeviceGlobal(Variable))
      ByName[Variable.getName()] = &Variable;
  for (GlobalVariable &Variable : make_pointee_range(make_second_range(ByName))) {
    convertUsersOfConstantsToInstructions(&Variable);
    for (Kernel &K : Work.Kernels)
      passTo(K, Variable);
    Variable.removeDeadConstantUsers();
    if (!Variable.use_empty())
      return failure("a constant holds the address of the device_global " +
                     readable(Variable.getName().drop_front(Prefix.size())) +
                     ", which differs between devices; take the address inside the kernel");
    Variable.eraseFromParent();
  }
  return Error::success();
}

void passRootCounter(Unit &Work) {
  for (Kernel &K : Work.Kernels) {
    Value *Counter = nullptr;
    for (CallInst *Call : callsOf(Work.M, Builtin::RootCounter)) {
      if (Call->getFunction() != K.Entry)
        continue;
      K.Facts.Flags |= format::UsesRootCounter;
      Counter = Counter ? Counter : appendAddress(K, Call->getType());
      // The CPU runs a single work-group, and a loop that waits for others would keep it scalar.
      const bool IsAlone = Work.For.Triple == format::CpuTriple;
      Call->replaceAllUsesWith(IsAlone ? Constant::getNullValue(Call->getType()) : Counter);
      Call->eraseFromParent();
    }
  }
}

} // namespace falx::compiler

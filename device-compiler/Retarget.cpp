#include "device-compiler/Retarget.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace falx::compiler {
namespace {

/// Rewrites a module in place. Globals whose type changes are replaced.
class Renumberer final : ValueMapTypeRemapper, ValueMaterializer {
public:
  Renumberer(Module &M, function_ref<unsigned(unsigned)> NewSpace) : M(M), NewSpace(NewSpace) {}

  void run() {
    for (GlobalVariable *Variable : to_vector(make_pointer_range(M.globals())))
      replace(*Variable);
    for (Function *F : to_vector(make_pointer_range(M)))
      replace(*F);
    for (GlobalVariable &Variable : M.globals())
      if (Variable.hasInitializer())
        Variable.setInitializer(map(Variable.getInitializer()));
    for (Function &F : M)
      if (!F.isDeclaration())
        RemapFunction(F, Map, Flags, this, this);
    Map.clear();
    for (GlobalValue *Old : Replaced) {
      Old->removeDeadConstantUsers();
      Old->eraseFromParent();
    }
  }

private:
  Type *remapType(Type *Old) override {
    if (auto *Pointer = dyn_cast<PointerType>(Old))
      return PointerType::get(M.getContext(), NewSpace(Pointer->getAddressSpace()));
    if (Type *Known = Types.lookup(Old))
      return Known;
    Type *New = rebuild(Old);
    return Types[Old] = New;
  }

  Type *rebuild(Type *Old) {
    SmallVector<Type *> Parts;
    for (Type *Part : Old->subtypes())
      Parts.push_back(remapType(Part));
    if (ArrayRef(Parts) == Old->subtypes())
      return Old;
    if (auto *Array = dyn_cast<ArrayType>(Old))
      return ArrayType::get(Parts[0], Array->getNumElements());
    if (auto *Vector = dyn_cast<VectorType>(Old))
      return VectorType::get(Parts[0], Vector->getElementCount());
    if (auto *Signature = dyn_cast<FunctionType>(Old))
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), Signature->isVarArg());
    return StructType::get(M.getContext(), Parts, cast<StructType>(Old)->isPacked());
  }

  /// A cast between two spaces that become one must vanish.
  Value *materialize(Value *Old) override {
    auto *Cast = dyn_cast<ConstantExpr>(Old);
    if (!Cast || Cast->getOpcode() != Instruction::AddrSpaceCast)
      return nullptr;
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(map(Cast->getOperand(0)),
                                                          remapType(Cast->getType()));
  }

  Constant *map(Constant *Old) { return MapValue(Old, Map, Flags, this, this); }

  void replace(GlobalVariable &Old) {
    Type *Contents = remapType(Old.getValueType());
    const unsigned Space = NewSpace(Old.getAddressSpace());
    if (Contents == Old.getValueType() && Space == Old.getAddressSpace())
      return;
    auto *New = new GlobalVariable(M, Contents, Old.isConstant(), Old.getLinkage(), nullptr, "",
                                   &Old, GlobalValue::NotThreadLocal, Space);
    New->copyAttributesFrom(&Old);
    if (Old.hasInitializer())
      New->setInitializer(Old.getInitializer());
    Old.setInitializer(nullptr);
    succeed(Old, *New);
  }

  void replace(Function &Old) {
    auto *Signature = cast<FunctionType>(remapType(Old.getFunctionType()));
    if (Signature == Old.getFunctionType())
      return;
    Function *New = Function::Create(Signature, Old.getLinkage(), "", M);
    New->copyAttributesFrom(&Old);
    if (!Old.isDeclaration()) {
      New->stealArgumentListFrom(Old);
      New->splice(New->begin(), &Old);
    }
    succeed(Old, *New);
    New->updateAfterNameChange();
  }

  void succeed(GlobalObject &Old, GlobalObject &New) {
    New.takeName(&Old);
    New.copyMetadata(&Old, 0);
    Map[&Old] = &New;
    Replaced.push_back(&Old);
  }

  const RemapFlags Flags = RF_IgnoreMissingLocals | RF_NoModuleLevelChanges;
  Module &M;
  function_ref<unsigned(unsigned)> NewSpace;
  ValueToValueMapTy Map;
  DenseMap<Type *, Type *> Types;
  SmallVector<GlobalValue *> Replaced;
};

/// Removes "DW_OP_constu space, DW_OP_swap, DW_OP_xderef", which gdb cannot evaluate on a CPU.
DIExpression *withoutAddressClass(DIExpression *Expression) {
  unsigned Space = 0;
  const DIExpression *Rest = DIExpression::extractAddressClass(Expression, Space);
  return Rest ? const_cast<DIExpression *>(Rest) : DIExpression::get(Expression->getContext(), {});
}

void tidy(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      Record.setExpression(withoutAddressClass(Record.getExpression()));
    I.setMetadata(LLVMContext::MD_noalias_addrspace, nullptr);
    if (isa<AddrSpaceCastInst>(I) && I.getType() == I.getOperand(0)->getType()) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
  }
}

} // namespace

void retarget(Unit &Work, const TargetMachine &Machine, function_ref<unsigned(unsigned)> NewSpace) {
  Module &M = Work.M;
  SmallVector<std::string> Names;
  for (const Kernel &K : Work.Kernels)
    Names.push_back(K.Entry->getName().str());

  Renumberer(M, NewSpace).run();
  for (Function &F : make_early_inc_range(M)) {
    tidy(F);
    if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL)
      F.setCallingConv(CallingConv::C);
    if (std::optional<Function *> Renamed = Intrinsic::remangleIntrinsicFunction(&F)) {
      F.replaceAllUsesWith(*Renamed);
      F.eraseFromParent();
    }
  }
  M.setTargetTriple(Machine.getTargetTriple());
  M.setDataLayout(Machine.createDataLayout());

  for (auto [K, Name] : zip(Work.Kernels, Names))
    K.Entry = M.getFunction(Name);
}

} // namespace falx::compiler

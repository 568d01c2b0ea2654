#include "clang-plugin/targets/NvidiaCalls.h"

#include "clang-plugin/targets/NvidiaMatrices.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace falx::plugin {
namespace {

/// The intrinsic "llvm.nvvm.a.b" for the builtin "__nvvm_a_b".
Intrinsic::ID namesakeOf(StringRef Builtin) {
  if (!Builtin.consume_front("__nvvm_"))
    return Intrinsic::not_intrinsic;
  std::string Name = "llvm.nvvm." + Builtin.str();
  llvm::replace(Name, '_', '.');
  return Intrinsic::lookupIntrinsicID(Name);
}

Intrinsic::ID intrinsicFor(StringRef Builtin) {
  using namespace Intrinsic;
  if (const ID Known = getIntrinsicForClangBuiltin("nvvm", Builtin))
    return Known;
  return StringSwitch<ID>(Builtin)
      .Cases({"__syncthreads", "__nvvm_bar_sync"}, nvvm_barrier_cta_sync_aligned_all)
      .Case("__nvvm_barrier_sync", nvvm_barrier_cta_sync_all)
      .Case("__nvvm_barrier_sync_cnt", nvvm_barrier_cta_sync_count)
      .Case("__nvvm_bar0_and", nvvm_barrier_cta_red_and_aligned_all)
      .Case("__nvvm_bar0_or", nvvm_barrier_cta_red_or_aligned_all)
      .Case("__nvvm_bar0_popc", nvvm_barrier_cta_red_popc_aligned_all)
      .Case("__nvvm_is_explicit_cluster", nvvm_is_explicit_cluster)
      .Case("__nvvm_ex2_approx_f", nvvm_ex2_approx)
      .Cases({"__nvvm_fabs_f", "__nvvm_abs_bf16", "__nvvm_abs_bf16x2"}, nvvm_fabs)
      .Case("__nvvm_fabs_d", fabs)
      // PTX has no instruction for these.
      .Cases({"__nvvm_ex2_approx_d", "__nvvm_compiler_error", "__nvvm_compiler_warn"},
             not_intrinsic)
      // Kernel IR has no address space for a cluster's shared memory.
      .EndsWith("_shared_cluster", not_intrinsic)
      .Default(namesakeOf(Builtin));
}

bool isReadOnlyLoad(StringRef Builtin) {
  return Builtin.starts_with("__nvvm_ldg_") || Builtin.starts_with("__nvvm_ldu_");
}

bool isAtomic(StringRef Builtin) { return Builtin.starts_with("__nvvm_atom_"); }

Value *convert(IRBuilder<> &Builder, Value *Given, Type *Wanted) {
  if (Given->getType()->isPointerTy() && Wanted->isPointerTy())
    return Builder.CreatePointerBitCastOrAddrSpaceCast(Given, Wanted);
  if (Wanted->isIntegerTy(1))
    return Builder.CreateIsNotNull(Given);
  if (Given->getType()->isIntegerTy() && Wanted->isIntegerTy())
    return Builder.CreateZExtOrTrunc(Given, Wanted);
  return Builder.CreateBitOrPointerCast(Given, Wanted);
}

Value *lowerReadOnlyLoad(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  LoadInst *Load =
      Builder.CreateLoad(Call.getType(), convert(Builder, Call.getArgOperand(0),
                                                 Builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL)));
  Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Call.getContext(), {}));
  return Load;
}

/// These are named like "__nvvm_atom_cta_max_gen_ui": a scope, an operation and a type.
Value *lowerAtomic(CallInst &Call, StringRef Builtin) {
  auto [Operation, TypeCode] = Builtin.drop_front(strlen("__nvvm_atom_")).split("_gen_");
  // Kernel IR has AMD's names for scopes.
  const StringRef ScopeName = Operation.consume_front("cta_")   ? "workgroup"
                              : Operation.consume_front("sys_") ? ""
                                                                : "agent";
  const SyncScope::ID Scope = Call.getContext().getOrInsertSyncScopeID(ScopeName);
  constexpr auto Relaxed = AtomicOrdering::Monotonic;
  IRBuilder<> Builder(&Call);
  Value *Address = Call.getArgOperand(0), *Operand = Call.getArgOperand(1);
  if (Operation == "cas")
    return Builder.CreateExtractValue(Builder.CreateAtomicCmpXchg(Address, Operand,
                                                                  Call.getArgOperand(2), {},
                                                                  Relaxed, Relaxed, Scope),
                                      0);
  using Update = AtomicRMWInst;
  const bool IsUnsigned = TypeCode.starts_with("u");
  const Update::BinOp Kind =
      StringSwitch<Update::BinOp>(Operation)
          .Case("add", Call.getType()->isIntegerTy() ? Update::Add : Update::FAdd)
          .Case("sub", Update::Sub)
          .Case("and", Update::And)
          .Case("or", Update::Or)
          .Case("xor", Update::Xor)
          .Case("xchg", Update::Xchg)
          .Case("min", IsUnsigned ? Update::UMin : Update::Min)
          .Case("max", IsUnsigned ? Update::UMax : Update::Max)
          .Case("inc", Update::UIncWrap)
          .Case("dec", Update::UDecWrap);
  return Builder.CreateAtomicRMW(Kind, Address, Operand, {}, Relaxed, Scope);
}

Value *lowerToIntrinsic(CallInst &Call, StringRef Builtin) {
  IRBuilder<> Builder(&Call);
  SmallVector<Value *> Arguments(Call.args());
  Intrinsic::ID Id = intrinsicFor(Builtin);
  // An asynchronous copy may also be given the number of bytes to read.
  if (Call.arg_size() > Call.getFunctionType()->getNumParams())
    Id = namesakeOf(Builtin.str() + "_s");
  if (Builtin == "__syncthreads" || Builtin.starts_with("__nvvm_bar0_"))
    Arguments.insert(Arguments.begin(), /*the barrier's number*/ Builder.getInt32(0));
  const SmallVector<Type *, 1> Overload(Intrinsic::isOverloaded(Id), Call.getType());
  Function *Target = Intrinsic::getOrInsertDeclaration(Call.getModule(), Id, Overload);
  Value *SecondResult = Target->getReturnType()->isStructTy() ? Arguments.pop_back_val() : nullptr;
  for (const auto [Given, Wanted] : zip_equal(Arguments, Target->args()))
    Given = convert(Builder, Given, Wanted.getType());
  Value *Result = Builder.CreateCall(Target, Arguments);
  if (SecondResult) {
    Builder.CreateStore(
        Builder.CreateZExt(Builder.CreateExtractValue(Result, 1), Builder.getInt32Ty()),
        SecondResult);
    Result = Builder.CreateExtractValue(Result, 0);
  }
  return Call.use_empty() ? Result : convert(Builder, Result, Call.getType());
}

} // namespace

bool canLowerNvidiaBuiltin(StringRef Name) {
  return isReadOnlyLoad(Name) || isAtomic(Name) || isMatrixBuiltin(Name) || intrinsicFor(Name);
}

void lowerNvidiaBuiltins(Module &Code) {
  for (Function &Declared : Code) {
    const StringRef Name = Declared.getName();
    if (!Declared.isDeclaration() || !canLowerNvidiaBuiltin(Name))
      continue;
    if (isMatrixBuiltin(Name)) {
      defineMatrixBuiltin(Declared);
      continue;
    }
    for (User *Use : make_early_inc_range(Declared.users())) {
      auto *Call = dyn_cast<CallInst>(Use);
      if (!Call || Call->getCalledOperand() != &Declared)
        continue;
      Value *Result = isReadOnlyLoad(Name) ? lowerReadOnlyLoad(*Call)
                      : isAtomic(Name)     ? lowerAtomic(*Call, Name)
                                           : lowerToIntrinsic(*Call, Name);
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
  }
}

} // namespace falx::plugin

#include "clang-plugin/targets/NvidiaBuiltins.h"

#include "device-compiler/nvidia/Architectures.h"
#include "format/Image.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace falx::plugin {
namespace {

/// LLVM knows the intrinsic of most builtins. Clang has code of its own for the rest.
llvm::Intrinsic::ID intrinsicFor(StringRef Builtin) {
  using namespace llvm::Intrinsic;
  if (const ID Known = getIntrinsicForClangBuiltin("nvvm", Builtin))
    return Known;
  return llvm::StringSwitch<ID>(Builtin)
      .Cases({"__syncthreads", "__nvvm_bar_sync"}, nvvm_barrier_cta_sync_aligned_all)
      .Case("__nvvm_barrier_sync", nvvm_barrier_cta_sync_all)
      .Case("__nvvm_barrier_sync_cnt", nvvm_barrier_cta_sync_count)
      .Case("__nvvm_ex2_approx_f", nvvm_ex2_approx)
      .Case("__nvvm_ex2_approx_ftz_f", nvvm_ex2_approx_ftz)
      .Case("__nvvm_fabs_f", nvvm_fabs)
      .Case("__nvvm_fabs_ftz_f", nvvm_fabs_ftz)
      .Case("__nvvm_fabs_d", fabs)
      .Default(not_intrinsic);
}

bool isReadOnlyLoad(StringRef Builtin) { return Builtin.starts_with("__nvvm_ldg_"); }

/// `Signature` is in the code of Clang's tables: the result's type, and then each parameter's.
void declare(ASTContext &Context, DeclContext &Scope, StringRef Name, const char *Signature) {
  SmallVector<QualType> Types;
  while (*Signature) {
    auto Problem = ASTContext::GE_None;
    bool MustBeConstant = false;
    Types.push_back(Context.DecodeTypeStr(Signature, Context, Problem, MustBeConstant,
                                          /*AllowTypeModifiers=*/true));
    if (Problem != ASTContext::GE_None)
      return;
  }
  const ArrayRef<QualType> Taken = ArrayRef(Types).drop_front();
  auto *Function = FunctionDecl::Create(
      Context, &Scope, {}, {}, &Context.Idents.get(Name),
      Context.getFunctionType(Types.front(), Taken, FunctionProtoType::ExtProtoInfo()), nullptr,
      SC_Extern);
  SmallVector<ParmVarDecl *> Parameters;
  for (const auto [Index, Type] : llvm::enumerate(Taken)) {
    Parameters.push_back(
        ParmVarDecl::Create(Context, Function, {}, {}, nullptr, Type, nullptr, SC_None, nullptr));
    Parameters.back()->setScopeInfo(0, Index);
  }
  Function->setParams(Parameters);
  Function->setImplicit();
  Scope.addDecl(Function);
}

llvm::Value *convert(llvm::IRBuilder<> &Builder, llvm::Value *Given, llvm::Type *Wanted) {
  if (Given->getType()->isPointerTy() && Wanted->isPointerTy())
    return Builder.CreatePointerBitCastOrAddrSpaceCast(Given, Wanted);
  if (Given->getType()->isIntegerTy() && Wanted->isIntegerTy())
    return Builder.CreateZExtOrTrunc(Given, Wanted);
  return Builder.CreateBitOrPointerCast(Given, Wanted);
}

llvm::Value *lower(llvm::CallBase &Call, StringRef Builtin) {
  llvm::IRBuilder<> Builder(&Call);
  if (isReadOnlyLoad(Builtin)) {
    llvm::LoadInst *Load = Builder.CreateLoad(
        Call.getType(), convert(Builder, Call.getArgOperand(0), Builder.getPtrTy(/*global*/ 1)));
    Load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(Call.getContext(), {}));
    return Load;
  }
  const llvm::Intrinsic::ID Id = intrinsicFor(Builtin);
  SmallVector<llvm::Type *, 1> Overload(llvm::Intrinsic::isOverloaded(Id), Call.getType());
  llvm::Function *Target = llvm::Intrinsic::getOrInsertDeclaration(Call.getModule(), Id, Overload);
  SmallVector<llvm::Value *> Arguments;
  // __syncthreads takes no argument, and means barrier 0.
  for (const llvm::Argument &Each : Target->args())
    Arguments.push_back(Each.getArgNo() < Call.arg_size()
                            ? convert(Builder, Call.getArgOperand(Each.getArgNo()), Each.getType())
                            : llvm::Constant::getNullValue(Each.getType()));
  llvm::Value *Result = Builder.CreateCall(Target, Arguments);
  return Call.use_empty() ? Result : convert(Builder, Result, Call.getType());
}

} // namespace

void describeNvidiaGpu(TargetOptions &Out, StringRef Arch) {
  Out.Triple = format::NvidiaTriple;
  Out.CPU = Arch;
  for (const compiler::nvidia::Architecture &Known : compiler::nvidia::Architectures)
    if (Known.Name == Arch)
      Out.FeaturesAsWritten = {Known.PtxFeature.str()};
}

void declareNvidiaBuiltins(ASTContext &Context, StringRef Arch) {
  TargetOptions Described;
  describeNvidiaGpu(Described, Arch);
  const IntrusiveRefCntPtr<TargetInfo> Gpu =
      TargetInfo::CreateTargetInfo(Context.getDiagnostics(), Described);
  TranslationUnitDecl *File = Context.getTranslationUnitDecl();
  auto *ExternC = LinkageSpecDecl::Create(Context, File, {}, {}, LinkageSpecLanguageIDs::C,
                                          /*HasBraces=*/true);
  File->addDecl(ExternC);
  for (const Builtin::InfosShard &Shard : Gpu->getTargetBuiltins())
    for (const Builtin::Info &Each : Shard.Infos) {
      const std::string Name = Each.getName(Shard);
      const StringRef Needs = (*Shard.Strings)[Each.Offsets.Features];
      if ((intrinsicFor(Name) || isReadOnlyLoad(Name)) &&
          (Needs.empty() || Builtin::evaluateRequiredTargetFeatures(Needs, Described.FeatureMap)))
        declare(Context, *ExternC, Name, (*Shard.Strings)[Each.Offsets.Type].data());
    }
}

void lowerNvidiaBuiltins(llvm::Module &Code) {
  for (llvm::Function &Declared : Code) {
    const StringRef Name = Declared.getName();
    if (!Declared.isDeclaration() || !(intrinsicFor(Name) || isReadOnlyLoad(Name)))
      continue;
    for (llvm::User *Use : llvm::make_early_inc_range(Declared.users()))
      if (auto *Call = dyn_cast<llvm::CallInst>(Use);
          Call && Call->getCalledOperand() == &Declared) {
        llvm::Value *Result = lower(*Call, Name);
        if (!Call->use_empty())
          Call->replaceAllUsesWith(Result);
        Call->eraseFromParent();
      }
  }
}

} // namespace falx::plugin

#include "clang-plugin/targets/NvidiaBuiltins.h"

#include "clang-plugin/targets/NvidiaCalls.h"
#include "device-compiler/nvidia/Architectures.h"
#include "format/Image.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace falx::plugin {
namespace {

/// `Signature` is in the code of Clang's tables: the result's type, and then each parameter's.
/// A final '.' stands for further arguments.
void declare(ASTContext &Context, DeclContext &Scope, StringRef Name, const char *Signature) {
  SmallVector<QualType> Types;
  while (*Signature && *Signature != '.') {
    auto Problem = ASTContext::GE_None;
    bool MustBeConstant = false;
    Types.push_back(Context.DecodeTypeStr(Signature, Context, Problem, MustBeConstant,
                                          /*AllowTypeModifiers=*/true));
    if (Problem != ASTContext::GE_None)
      return;
    // A kernel's pointers are generic, and get their address space when the call is lowered.
    if (QualType &Type = Types.back(); Types.size() > 1 && Type->isPointerType())
      Type = Context.getPointerType(Context.removeAddrSpaceQualType(Type->getPointeeType()));
  }
  FunctionProtoType::ExtProtoInfo Details;
  Details.Variadic = *Signature == '.';
  const ArrayRef<QualType> Taken = ArrayRef(Types).drop_front();
  auto *Function = FunctionDecl::Create(Context, &Scope, {}, {}, &Context.Idents.get(Name),
                                        Context.getFunctionType(Types.front(), Taken, Details),
                                        nullptr, SC_Extern);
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
      if (canLowerNvidiaBuiltin(Name) &&
          (Needs.empty() || Builtin::evaluateRequiredTargetFeatures(Needs, Described.FeatureMap)))
        declare(Context, *ExternC, Name, (*Shard.Strings)[Each.Offsets.Type].data());
    }
}

} // namespace falx::plugin

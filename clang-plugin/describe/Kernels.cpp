#include "clang-plugin/describe/Kernels.h"

#include "clang-plugin/passes/Findings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace falx::plugin {
namespace {

template <typename Wanted> Wanted *findDetail(ASTContext &Context, StringRef Name) {
  const DeclContext *Scope = Context.getTranslationUnitDecl();
  for (StringRef Step : {"sycl", "detail"})
    if (!(Scope = Scope->lookup(&Context.Idents.get(Step)).find_first<NamespaceDecl>()))
      return nullptr;
  return Scope->lookup(&Context.Idents.get(Name)).find_first<Wanted>();
}

/// The type sycl::detail::entry_name<Name, Body>, which kernel_record has mentioned.
QualType entryName(ASTContext &Context, const FunctionDecl &Record) {
  void *Unused = nullptr;
  return Context.getCanonicalTagType(
      findDetail<ClassTemplateDecl>(Context, "entry_name")
          ->findSpecialization(Record.getTemplateSpecializationArgs()->asArray(), Unused));
}

const ClassTemplateSpecializationDecl &instanceOf(QualType Type) {
  return *cast<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl());
}

/// Reads constrained_body<Body, SubGroupSize, GroupSize, Aspects>. Each of the last three is a
/// std::index_sequence, which is empty if nothing is required.
void readProperties(const TemplateArgumentList &Arguments, KernelDecl &Out) {
  constexpr StringRef Names[] = {"reqd_sub_group_size", "reqd_work_group_size", "device_has"};
  for (const auto [Name, Sequence] : llvm::zip_equal(Names, Arguments.asArray().drop_front()))
    for (const TemplateArgument &Value :
         instanceOf(Sequence.getAsType()).getTemplateArgs()[1].pack_elements())
      Out.Properties[Name].push_back(Value.getAsIntegral().getLimitedValue(INT64_MAX));
}

} // namespace

bool isInSyclLibrary(const CXXRecordDecl &Class) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Scope = &Class; Scope; Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Space;
  return Outermost && Outermost->getName() == "sycl";
}

QualType syclElement(const CXXRecordDecl &Class, StringRef Template) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  if (!Instance || Class.getName() != Template || !isInSyclLibrary(Class))
    return {};
  return Instance->getTemplateArgs()[0].getAsType();
}

std::vector<const FunctionDecl *> instantiationsOf(ASTContext &Context, StringRef Name) {
  std::vector<const FunctionDecl *> Found;
  if (const auto *Template = findDetail<FunctionTemplateDecl>(Context, Name))
    for (const FunctionDecl *Instantiation : Template->specializations())
      if (const FunctionDecl *Definition = Instantiation->getDefinition())
        Found.push_back(Definition);
  return Found;
}

QualType typeArgument(const FunctionDecl &Instantiation, unsigned Index) {
  return Instantiation.getTemplateSpecializationArgs()->get(Index).getAsType();
}

std::string stableName(ASTContext &Context, QualType Type) {
  return SYCLUniqueStableNameExpr::ComputeName(Context, Type);
}

std::string recordedPath(const LangOptions &Language, StringRef Path) {
  SmallString<128> Mapped(Path);
  Language.remapPathPrefix(Mapped);
  return std::string(Mapped);
}

std::string quoted(const ASTContext &Context, QualType Type) {
  return "'" + Type.getUnqualifiedType().getAsString(Context.getPrintingPolicy()) + "'";
}

std::vector<KernelDecl> findKernels(ASTContext &Context) {
  std::vector<KernelDecl> Kernels;
  for (const FunctionDecl *Record : instantiationsOf(Context, "kernel_record")) {
    const QualType Body = typeArgument(*Record, 1);
    const ClassTemplateSpecializationDecl &Outer = instanceOf(Body);
    const bool HasProperties = Outer.getName() == "constrained_body";
    const CXXRecordDecl &Plain =
        HasProperties ? instanceOf(Outer.getTemplateArgs()[0].getAsType()) : Outer;
    const TemplateArgumentList &Traits =
        instanceOf(Plain.bases_begin()->getType()).getTemplateArgs();
    const CXXRecordDecl *Function = Traits[0].getAsType()->getAsCXXRecordDecl();
    if (!Function) {
      error(Context.getDiagnostics(), Record->getPointOfInstantiation(),
            "a kernel cannot be a " + quoted(Context, Traits[0].getAsType()) +
                "; submit a lambda that calls the function");
      continue;
    }
    const auto Number = [&](unsigned Index) {
      return unsigned(Traits[Index].getAsIntegral().getZExtValue());
    };
    Kernels.push_back({typeArgument(*Record, 0), Body, Function, falx_kernel_kind(Number(1)),
                       Number(2), stableName(Context, entryName(Context, *Record))});
    if (HasProperties)
      readProperties(Outer.getTemplateArgs(), Kernels.back());
  }
  return Kernels;
}

} // namespace falx::plugin

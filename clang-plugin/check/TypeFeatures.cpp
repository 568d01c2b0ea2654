#include "clang-plugin/check/TypeFeatures.h"

#include "clang-plugin/describe/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

#include <falx/device.h>

using namespace clang;

namespace falx::plugin {

static TypeFeatures::Needs needing(falx_aspect Aspect) { return {std::uint64_t(1) << Aspect}; }

/// What a class of the SYCL library needs beyond its members' needs.
static TypeFeatures::Needs ofSyclClass(const CXXRecordDecl &Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const auto *Scope = dyn_cast<NamespaceDecl>(Class.getDeclContext());
  if (!Instance || !Scope || Scope->getName() != "sycl")
    return {};
  const StringRef Name = Class.getName();
  if (Name.ends_with("_image_accessor"))
    return needing(FALX_ASPECT_IMAGE);
  if ((Name == "atomic_ref" || Name == "atomic") &&
      Class.getASTContext().getTypeSize(Instance->getTemplateArgs()[0].getAsType()) == 64)
    return needing(FALX_ASPECT_ATOMIC64);
  return {};
}

TypeFeatures::Needs TypeFeatures::of(QualType Given) {
  const Type *Plain = Given->getBaseElementTypeUnsafe()->getCanonicalTypeInternal().getTypePtr();
  if (const auto *Complex = dyn_cast<ComplexType>(Plain))
    return of(Complex->getElementType());
  if (const auto *Vector = dyn_cast<VectorType>(Plain))
    return of(Vector->getElementType());
  if (const CXXRecordDecl *Class = Plain->getAsCXXRecordDecl(); Class && Class->hasDefinition())
    return ofClass(*Class);
  if (Plain->isFloat16Type())
    return needing(FALX_ASPECT_FP16);
  if (Plain->isDoubleType())
    return needing(FALX_ASPECT_FP64);
  return {0, Plain->isSpecificBuiltinType(BuiltinType::LongDouble) || Plain->isFloat128Type()};
}

TypeFeatures::Needs TypeFeatures::ofClass(const CXXRecordDecl &Class) {
  if (const auto Found = Known.find(&Class); Found != Known.end())
    return Found->second;
  Needs All = ofSyclClass(Class);
  for (const CXXBaseSpecifier &Base : Class.bases())
    All |= of(Base.getType());
  for (const FieldDecl *Field : Class.fields())
    All |= of(Field->getType());
  return Known[&Class] = All;
}

std::string longDoubleProblem(const ASTContext &Context, QualType Type) {
  return (Type->isRealFloatingType()
              ? "devices have no " + quoted(Context, Type.getCanonicalType())
              : quoted(Context, Type) + " contains a 'long double', which devices do not have") +
         "; use 'double'";
}

} // namespace falx::plugin

#include "clang-plugin/check/Captures.h"

#include "clang-plugin/check/TypeFeatures.h"
#include "clang-plugin/describe/Layout.h"
#include "clang-plugin/passes/Findings.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace falx::plugin {
namespace {

class CaptureChecker {
public:
  CaptureChecker(Sema &Semantics, TypeFeatures &Features, const CXXRecordDecl &Function)
      : Semantics(Semantics), Context(Semantics.Context), Features(Features), Function(Function) {}

  /// Goes through the function object, and through the lambdas that it holds. `IsVouchedFor`
  /// says that a class around this one is declared copyable.
  void checkMembers(const CXXRecordDecl &Class, bool IsVouchedFor) {
    IsVouchedFor = IsVouchedFor || isCopyable(Context.getCanonicalTagType(&Class));
    for (const CXXBaseSpecifier &Base : Class.bases())
      checkMembers(*Base.getType()->getAsCXXRecordDecl(), IsVouchedFor);
    for (const FieldDecl *Field : Class.fields()) {
      const CXXRecordDecl *Inner = Field->getType()->getAsCXXRecordDecl();
      if (Inner && Inner->isLambda())
        checkMembers(*Inner, IsVouchedFor);
      else if (checkField(*Field, IsVouchedFor))
        checkLambdasIn(Field->getType());
    }
  }

private:
  void checkLambdasIn(QualType Type) {
    const CXXRecordDecl *Class = Context.getBaseElementType(Type)->getAsCXXRecordDecl();
    if (!Class)
      return;
    if (Class->isLambda())
      return checkMembers(*Class, /*IsVouchedFor=*/true);
    for (const CXXBaseSpecifier &Base : Class->bases())
      checkLambdasIn(Base.getType());
    for (const FieldDecl *Field : Class->fields())
      checkLambdasIn(Field->getType());
  }

  bool isCopyable(QualType Type) {
    Type = Context.getBaseElementType(Type).getUnqualifiedType();
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class || Type.isTriviallyCopyableType(Context) || isDeclaredCopyable(Type))
      return true;
    // A class that only bundles copyable members needs no declaration of its own.
    return !hasOwnCopyRules(*Class) &&
           llvm::all_of(Class->bases(), [&](auto &Base) { return isCopyable(Base.getType()); }) &&
           llvm::all_of(Class->fields(), [&](auto *Field) { return isCopyable(Field->getType()); });
  }

  /// Returns whether the field is sound.
  bool checkField(const FieldDecl &Field, bool IsVouchedFor) {
    const FieldSource Source = sourceOf(Field);
    const QualType Type = Field.getType();
    const std::string Start = "a kernel cannot capture '" + Source.Name + "'";
    if (Source.IsImplicitThis)
      report(Source, Start + " implicitly, as it points to host memory; copy the members to local "
                             "variables, or capture '*this'");
    else if (Type->isReferenceType())
      report(Source, Start + " by reference; capture it by value, and reach shared data through "
                             "an accessor or a USM pointer");
    else if (Type->isFunctionPointerType() || Type->isMemberFunctionPointerType())
      report(Source, Start + ", which points to host code; capture a function object instead");
    else if (Features.of(Type).HasLongDouble)
      report(Source, Start + ": " + longDoubleProblem(Context, Type));
    else if (!IsVouchedFor && !isCopyable(Type))
      report(Source, Start + ": " + quoted(Context, Type) +
                         " is not device-copyable; pass its data through an accessor or a USM "
                         "pointer, or specialize sycl::is_device_copyable if a copy of its bytes "
                         "is valid");
    else
      return true;
    return false;
  }

  void report(const FieldSource &Source, const Twine &Text) {
    DiagnosticsEngine &Engine = Context.getDiagnostics();
    const SourceManager &Sources = Context.getSourceManager();
    error(Engine, Source.Place, Text);
    if (!Sources.isPointWithin(Source.Place, Function.getBeginLoc(), endOfFunction()))
      note(Engine, Function.getLocation(), "in this kernel");
  }

  SourceLocation endOfFunction() const {
    return Function.isLambda() ? Function.getLambdaCallOperator()->getEndLoc()
                               : Function.getEndLoc();
  }

  static bool hasOwnCopyRules(const CXXRecordDecl &Class) {
    return Class.isDynamicClass() || llvm::any_of(Class.methods(), [](const CXXMethodDecl *Method) {
             const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
             return Method->isUserProvided() &&
                    (isa<CXXDestructorDecl>(Method) ||
                     (Constructor && Constructor->isCopyOrMoveConstructor()));
           });
  }

  /// Evaluates sycl::is_device_copyable_v<Type>.
  bool isDeclaredCopyable(QualType Type) {
    const auto Find = [&](const DeclContext *Scope, StringRef Name) {
      return Scope->lookup(&Context.Idents.get(Name)).front();
    };
    auto *Trait = cast<VarTemplateDecl>(
        Find(cast<NamespaceDecl>(Find(Context.getTranslationUnitDecl(), "sycl")),
             "is_device_copyable_v"));
    const SourceLocation Place = Function.getLocation();
    TemplateArgumentListInfo Arguments(Place, Place);
    Arguments.addArgument({TemplateArgument(Type), Context.getTrivialTypeSourceInfo(Type, Place)});
    auto *Answer = cast_or_null<VarTemplateSpecializationDecl>(
        Semantics.CheckVarTemplateId(Trait, Place, Place, Arguments, /*SetWrittenArgs=*/true)
            .get());
    if (!Answer)
      return false;
    if (Answer->getSpecializationKind() == TSK_Undeclared)
      Answer->setTemplateSpecializationKind(TSK_ImplicitInstantiation, Place);
    Semantics.MarkVariableReferenced(Place, Answer);
    const APValue *Value = Answer->hasInit() ? Answer->evaluateValue() : nullptr;
    return Value && Value->getInt().getBoolValue();
  }

  Sema &Semantics;
  ASTContext &Context;
  TypeFeatures &Features;
  const CXXRecordDecl &Function;
};

} // namespace

void checkCaptures(Sema &Semantics, TypeFeatures &Features, const CXXRecordDecl &Function) {
  CaptureChecker(Semantics, Features, Function).checkMembers(Function, /*IsVouchedFor=*/false);
}

} // namespace falx::plugin

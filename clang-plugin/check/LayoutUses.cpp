#include "clang-plugin/check/LayoutUses.h"

#include "clang-plugin/describe/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace falx::plugin {
namespace {

using Layout = Uses::Layout;

void add(const CXXRecordDecl *Class, Layout::Kind What, Uses &Out, const FieldDecl *Field = {}) {
  if (Class && Class->hasDefinition() && !isInSyclLibrary(*Class))
    Out.Layouts.push_back({Class->getDefinition(), What, Field});
}

void add(QualType Type, Layout::Kind What, Uses &Out) {
  add(Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl(), What, Out);
}

void addPointee(QualType Type, Layout::Kind What, Uses &Out) {
  if (Type->isPointerType())
    add(Type->getPointeeType(), What, Out);
}

/// Follows an address back to where it came from, as far as one function shows that. Private and
/// local memory are never the host's.
bool mayComeFromHost(const Expr *Address, unsigned StepsLeft = 16) {
  if (!Address || !StepsLeft)
    return false;
  const auto From = [&](const Expr *Source) { return mayComeFromHost(Source, StepsLeft - 1); };
  Address = Address->IgnoreParenCasts()->IgnoreImplicit();
  if (const CXXRecordDecl *Class = Address->getType()->getAsCXXRecordDecl()) {
    if (!syclElement(*Class, "accessor").isNull())
      return true;
    if (!syclElement(*Class, "local_accessor").isNull())
      return false;
  }
  if (const auto *Operation = dyn_cast<BinaryOperator>(Address))
    return From(Operation->getRHS()->getType()->isPointerType() ? Operation->getRHS()
                                                                : Operation->getLHS());
  if (const auto *Operation = dyn_cast<UnaryOperator>(Address))
    return From(Operation->getSubExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Address))
    return From(Element->getBase());
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Address))
    return From(Call->getImplicitObjectArgument());
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Address))
    return From(Call->getArg(0));
  if (const auto *Member = dyn_cast<MemberExpr>(Address))
    return Member->getType()->isPointerType() || From(Member->getBase());
  const auto *Name = dyn_cast<DeclRefExpr>(Address);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || !Variable->getType()->isScalarType())
    return false;
  if (Name->refersToEnclosingVariableOrCapture() || isa<ParmVarDecl>(Variable))
    return Variable->getType()->isPointerType();
  return From(Variable->getInit());
}

void addCast(const CastExpr &Cast, const ASTContext &Context, Uses &Out) {
  if (!Cast.path_empty()) {
    const bool GoesDown = Cast.getCastKind() == CK_BaseToDerived;
    const QualType Derived = GoesDown ? Cast.getType() : Cast.getSubExpr()->getType();
    add(Derived->isPointerType() ? Derived->getPointeeType() : Derived, Layout::Member, Out);
    for (const CXXBaseSpecifier *Base : Cast.path())
      add(Base->getType(), Layout::Member, Out);
    return;
  }
  const bool IsReference = Cast.getCastKind() == CK_LValueBitCast;
  const bool IsPointer = Cast.getCastKind() == CK_BitCast && Cast.getType()->isPointerType();
  if ((IsReference || IsPointer) && isa<ExplicitCastExpr>(Cast) &&
      !Context.getSourceManager().isInSystemHeader(Cast.getExprLoc()) &&
      mayComeFromHost(Cast.getSubExpr()))
    Out.CastTargets.push_back(IsPointer ? Cast.getType()->getPointeeType() : Cast.getType());
}

void addCall(const CallExpr &Call, Uses &Out) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isTrivial() && Method->getOverloadedOperator() == OO_Equal)
    add(Method->getParent(), Layout::Whole, Out);
  // Another file, or memcpy, may do anything with the object.
  else if (!Callee->isDefined())
    for (const Expr *Argument : Call.arguments()) {
      add(Argument->getType(), Layout::Whole, Out);
      addPointee(Argument->IgnoreParenImpCasts()->getType(), Layout::Whole, Out);
    }
}

} // namespace

void addMemberUse(const FieldDecl &Field, Uses &Out) {
  add(dyn_cast<CXXRecordDecl>(Field.getParent()), Layout::Member, Out, &Field);
}

void addLayoutUses(const Expr &Node, const ASTContext &Context, Uses &Out) {
  if (const auto *Cast = dyn_cast<CastExpr>(&Node)) {
    addCast(*Cast, Context, Out);
  } else if (const auto *Member = dyn_cast<MemberExpr>(&Node)) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      addMemberUse(*Field, Out);
  } else if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
    addCall(*Call, Out);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Node)) {
    if (Construct->getConstructor()->isTrivial() && Construct->getNumArgs() == 1)
      add(Node.getType(), Layout::Whole, Out);
  } else if (isa<InitListExpr, CXXParenListInitExpr>(Node)) {
    add(Node.getType(), Layout::Whole, Out);
  } else if (isa<ArraySubscriptExpr>(Node)) {
    add(Node.getType(), Layout::Size, Out);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    if (Binary->isAdditiveOp() || Binary->isCompoundAssignmentOp())
      for (const Expr *Operand : {Binary->getLHS(), Binary->getRHS()})
        addPointee(Operand->getType(), Layout::Size, Out);
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&Node)) {
    if (Unary->isIncrementDecrementOp())
      addPointee(Node.getType(), Layout::Size, Out);
  } else if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node)) {
    if (Trait->getKind() == UETT_SizeOf)
      add(Trait->getTypeOfArgument(), Layout::Size, Out);
  }
}

} // namespace falx::plugin

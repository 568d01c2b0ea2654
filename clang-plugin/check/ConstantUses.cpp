// Reads the value of a constant for the functions and variables that it points to.
#include "clang-plugin/check/Uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace falx::plugin {

static void addAddresses(const APValue &Value, SourceLocation Place, Uses &Out) {
  const ValueDecl *Target = Value.isLValue() ? Value.getLValueBase().dyn_cast<const ValueDecl *>()
                            : Value.isMemberPointer() ? Value.getMemberPointerDecl()
                                                      : nullptr;
  if (isa_and_nonnull<FunctionDecl, VarDecl>(Target)) {
    Out.References.push_back({Target, Place});
  } else if (Value.isArray()) {
    for (unsigned Index = 0; Index < Value.getArrayInitializedElts(); ++Index)
      addAddresses(Value.getArrayInitializedElt(Index), Place, Out);
  } else if (Value.isStruct()) {
    for (unsigned Index = 0; Index < Value.getStructNumBases(); ++Index)
      addAddresses(Value.getStructBase(Index), Place, Out);
    for (unsigned Index = 0; Index < Value.getStructNumFields(); ++Index)
      addAddresses(Value.getStructField(Index), Place, Out);
  } else if (Value.isUnion()) {
    addAddresses(Value.getUnionValue(), Place, Out);
  }
}

Uses findUses(const VarDecl &Constant) {
  Uses Found;
  const VarDecl *Defined = Constant.getInitializingDeclaration();
  if (!Defined || !Defined->hasInit() || Defined->getInit()->isValueDependent() ||
      Defined->getType()->getBaseElementTypeUnsafe()->isArithmeticType())
    return Found;
  if (const APValue *Value = Defined->evaluateValue())
    addAddresses(*Value, Defined->getLocation(), Found);
  return Found;
}

} // namespace falx::plugin

#include "clang-plugin/check/Uses.h"

#include "clang-plugin/check/LayoutUses.h"
#include "clang-plugin/describe/Globals.h"
#include "clang-plugin/describe/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace falx::plugin {
namespace {

QualType elementOf(const VarDecl &Variable) {
  return Variable.getASTContext().getBaseElementType(Variable.getType().getNonReferenceType());
}

const CXXRecordDecl *classOf(const VarDecl &Variable) {
  const CXXRecordDecl *Class = elementOf(Variable)->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

bool hasState(const VarDecl &Variable) {
  return !classOf(Variable) || !classOf(Variable)->isEmpty();
}

bool isWorkGroupStatic(const VarDecl &Variable) {
  return classOf(Variable) && !Variable.getType()->isReferenceType() &&
         !syclElement(*classOf(Variable), "work_group_static").isNull();
}

bool isX86Intrinsic(const FunctionDecl &Function) {
  const unsigned Builtin = Function.getBuiltinID();
  if (Builtin)
    return Function.getASTContext().BuiltinInfo.isAuxBuiltinID(Builtin);
  return Function.hasAttr<TargetAttr>() && Function.hasAttr<AlwaysInlineAttr>() &&
         Function.getIdentifier() && Function.getName().starts_with("_");
}

/// What the static function calls that a lambda without captures converts to.
const FunctionDecl *operatorBehind(const CXXMethodDecl &Invoker) {
  const CXXRecordDecl &Closure = *Invoker.getParent();
  if (!Closure.isGenericLambda())
    return Closure.getLambdaCallOperator();
  void *Unused = nullptr;
  return Closure.getDependentLambdaCallOperator()->findSpecialization(
      Invoker.getTemplateSpecializationArgs()->asArray(), Unused);
}

/// Each Visit method handles a node's children too.
class UseFinder : public ConstStmtVisitor<UseFinder> {
public:
  UseFinder(const FunctionDecl &Definition, TypeFeatures &Features, bool HasAssembly)
      : Definition(Definition), Context(Definition.getASTContext()), Features(Features),
        HasAssembly(HasAssembly),
        IsLibraryCode(Context.getSourceManager().isInSystemHeader(Definition.getLocation())) {}

  Uses read() {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
      for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
        if (const FieldDecl *Field = Initializer->getAnyMember())
          addMemberUse(*Field, Found);
        walk(Initializer->getInit());
      }
    walk(Definition.getBody());
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition))
      if (const FunctionDecl *Operator =
              Method->isLambdaStaticInvoker() ? operatorBehind(*Method) : nullptr)
        refer(Operator, Method->getLocation());
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
      destroyMembers(*Destructor);
    return std::move(Found);
  }

  void VisitStmt(const Stmt *Node) {
    for (const Stmt *Child : Node->children())
      walk(Child);
  }

  // What does not run.
  void VisitConstantExpr(const ConstantExpr *) {}
  void VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *) {}
  void VisitCXXNoexceptExpr(const CXXNoexceptExpr *) {}
  void VisitCXXCatchStmt(const CXXCatchStmt *) {}

  void VisitIfStmt(const IfStmt *If) {
    if (If->isConsteval())
      return walk(If->isNegatedConsteval() ? If->getThen() : If->getElse());
    const std::optional<bool> Holds =
        If->getConditionVariable() ? std::nullopt : fold(*If->getCond());
    if (!Holds)
      return VisitStmt(If);
    walk(If->getInit());
    walk(*Holds ? If->getThen() : If->getElse());
  }

  void VisitConditionalOperator(const ConditionalOperator *Choice) {
    if (const std::optional<bool> Holds = fold(*Choice->getCond()))
      return walk(*Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    VisitStmt(Choice);
  }

  void VisitBinaryOperator(const BinaryOperator *Operation) {
    if (!Operation->isLogicalOp() || !fold(*Operation))
      VisitStmt(Operation);
  }

  /// The operator of a floating-point literal has to take a long double.
  void VisitUserDefinedLiteral(const UserDefinedLiteral *Literal) {
    if (!Literal->isEvaluatable(Context))
      VisitStmt(Literal);
  }

  void VisitLambdaExpr(const LambdaExpr *Lambda) {
    for (const Expr *Capture : Lambda->capture_inits())
      walk(Capture);
  }

  // What runs but is no child.
  void VisitCXXDefaultArgExpr(const CXXDefaultArgExpr *Default) { walk(Default->getExpr()); }
  void VisitCXXDefaultInitExpr(const CXXDefaultInitExpr *Default) { walk(Default->getExpr()); }

  void VisitInitListExpr(const InitListExpr *List) {
    VisitStmt(List);
    walk(List->getArrayFiller());
  }

  void VisitDeclStmt(const DeclStmt *Statement) {
    for (const Decl *Declared : Statement->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        declare(*Variable);
  }

  // Calls.
  void VisitDeclRefExpr(const DeclRefExpr *Name) {
    if (Name->refersToEnclosingVariableOrCapture())
      useCapture(*Name->getDecl());
    if (!Name->isNonOdrUse())
      return refer(Name->getDecl(), Name->getLocation());
    // Clang puts what a constant reference is bound to in its place.
    const auto *Alias = dyn_cast<VarDecl>(Name->getDecl());
    if (Alias && Alias->getType()->isReferenceType() && Name->isNonOdrUse() == NOUR_Constant)
      walk(Alias->getAnyInitializer());
    else if (Alias && Name->isNonOdrUse() == NOUR_Constant)
      useConstant(*Alias, Name->getLocation());
  }

  void VisitMemberExpr(const MemberExpr *Member) {
    walk(Member->getBase());
    if (!Member->isNonOdrUse())
      refer(Member->getMemberDecl(), Member->getMemberLoc());
  }

  void VisitCXXMemberCallExpr(const CXXMemberCallExpr *Call) {
    const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
    if (Member && !Member->hasQualifier() && Call->getMethodDecl()->isVirtual()) {
      walk(Member->getBase());
      return dispatch(*Call, *Call->getMethodDecl(), *Member->getBase());
    }
    VisitStmt(Call);
  }

  void VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *Call) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    if (Method && Method->isVirtual())
      return dispatch(*Call, *Method, *Call->getArg(0));
    VisitStmt(Call);
  }

  void VisitCXXConstructExpr(const CXXConstructExpr *Construct) {
    VisitStmt(Construct);
    refer(Construct->getConstructor(), Construct->getLocation());
  }

  void VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *Construct) {
    refer(Construct->getConstructor(), Construct->getLocation());
  }

  void VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *Temporary) {
    VisitStmt(Temporary);
    destroy(Temporary->getType(), Temporary->getExprLoc());
  }

  // What a device cannot do.
  void VisitCXXThrowExpr(const CXXThrowExpr *Throw) {
    reject(*Throw, "throw an exception; write an error code to memory, or use assert",
           Uses::Problem::Throw);
  }

  void VisitCXXNewExpr(const CXXNewExpr *New) {
    if (New->getOperatorNew()->isReservedGlobalPlacementOperator())
      return VisitStmt(New);
    rejectAllocation(*New);
  }

  void VisitCXXDeleteExpr(const CXXDeleteExpr *Delete) { rejectAllocation(*Delete); }

  void VisitCallExpr(const CallExpr *Call) {
    const unsigned Builtin = Call->getBuiltinCallee();
    if (Builtin == Builtin::BI__builtin_operator_new ||
        Builtin == Builtin::BI__builtin_operator_delete)
      return rejectAllocation(*Call);
    VisitStmt(Call);
  }

  /// Without instructions it only restrains the optimiser, which suits any target.
  void VisitGCCAsmStmt(const GCCAsmStmt *Assembly) {
    VisitStmt(Assembly);
    if (!HasAssembly && !StringRef(Assembly->getAsmString()).trim().empty())
      Found.Problems.push_back(
          {"a kernel cannot have inline assembly in its code for the CPU and the JIT; put it under "
           "#ifdef __AMDGCN__ or __NVPTX__, and name the GPU with --offload-arch",
           Assembly->getAsmLoc()});
  }

  void VisitCXXTypeidExpr(const CXXTypeidExpr *Typeid) { reject(*Typeid, TypeInformation); }

  void VisitCXXDynamicCastExpr(const CXXDynamicCastExpr *Cast) {
    if (Cast->getCastKind() == CK_Dynamic)
      return reject(*Cast, TypeInformation);
    VisitStmt(Cast);
  }

private:
  static constexpr StringRef TypeInformation =
      "use run-time type information; store a tag in the object and test that";

  std::optional<bool> fold(const Expr &Condition) const {
    Expr::EvalResult Result;
    if (!Condition.EvaluateAsInt(Result, Context))
      return std::nullopt;
    return Result.Val.getInt().getBoolValue();
  }

  void walk(const Stmt *Node) {
    if (!Node)
      return;
    if (const auto *Value = dyn_cast<Expr>(Node)) {
      // A constant such as 1.0L is folded, and never lies in memory.
      if (Value->getType()->isSpecificBuiltinType(BuiltinType::LongDouble) && Value->isPRValue() &&
          Value->isEvaluatable(Context))
        return;
      if (!useType(Value->getType(), Value->getExprLoc()))
        return;
      addLayoutUses(*Value, Context, Found);
    }
    Visit(Node);
  }

  bool useType(QualType Type, SourceLocation Place) {
    // <random> and others compute in long double for a margin. As doubles, the values serve.
    if (IsLibraryCode && Type.getNonReferenceType()->isSpecificBuiltinType(BuiltinType::LongDouble))
      Type = Context.DoubleTy;
    const TypeFeatures::Needs Needed = Features.of(Type);
    Found.Aspects |= Needed.Aspects;
    // Arithmetic on a pointer depends on the size of what it points to.
    if (Type->isPointerOrReferenceType())
      Type = Type->getPointeeType();
    if (!Features.of(Type).HasLongDouble)
      return true;
    Found.Problems.push_back({longDoubleProblem(Context, Type), Place});
    return false;
  }

  void reject(const Expr &Node, const Twine &Action,
              Uses::Problem::Kind What = Uses::Problem::InFunction) {
    Found.Problems.push_back({("a kernel cannot " + Action).str(), Node.getExprLoc(), What});
  }

  void rejectAllocation(const Expr &Node) {
    reject(Node,
           "allocate or free memory; allocate it on the host with sycl::malloc_device, or use a "
           "local accessor or an array",
           Uses::Problem::Allocation);
  }

  void useCapture(const ValueDecl &Variable) {
    const auto *Closure = dyn_cast<CXXRecordDecl>(Definition.getDeclContext());
    if (!Closure || !Closure->isLambda())
      return;
    for (const auto [Capture, Field] : llvm::zip(Closure->captures(), Closure->fields()))
      if (Capture.capturesVariable() && Capture.getCapturedVar() == &Variable)
        addMemberUse(*Field, Found);
  }

  void useConstant(const VarDecl &Variable, SourceLocation Place) {
    if (!elementOf(Variable)->isArithmeticType() && !elementOf(Variable)->isEnumeralType())
      Found.References.push_back({&Variable, Place});
  }

  void declare(const VarDecl &Variable) {
    // A use of a static variable is checked as that of a global one.
    if (Variable.hasGlobalStorage() || Variable.isUsableInConstantExpressions(Context) ||
        !useType(Variable.getType(), Variable.getLocation()))
      return;
    if (Variable.getType()->isVariableArrayType())
      Found.Problems.push_back({"a kernel cannot have an array of variable length; give it a "
                                "constant size, or use a local accessor",
                                Variable.getLocation()});
    walk(Variable.getInit());
    if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
      for (const BindingDecl *Binding : Parts->flat_bindings())
        if (const VarDecl *Holder = Binding->getHoldingVar())
          declare(*Holder);
    destroy(Variable.getType(), Variable.getLocation());
  }

  void refer(const ValueDecl *Target, SourceLocation Place) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Target)) {
      if (!isX86Intrinsic(*Function))
        return Found.References.push_back({Target, Place});
      return Found.Problems.push_back({"a kernel cannot call the x86 intrinsic '" +
                                           Function->getNameAsString() +
                                           "'; put it under #ifndef __SYCL_DEVICE_ONLY__",
                                       Place, Uses::Problem::X86Intrinsic});
    }
    const auto *Variable = dyn_cast<VarDecl>(Target);
    if (!Variable)
      return;
    if (const CXXRecordDecl *Class = Variable->hasGlobalStorage() ? classOf(*Variable) : nullptr)
      for (const StringRef Holder : {"device_global", "specialization_id"})
        if (const QualType Value = syclElement(*Class, Holder); !Value.isNull())
          Found.GlobalValues.push_back(Value);
    if (Variable->hasGlobalStorage() && !isDeviceGlobal(*Variable) && !isWorkGroupStatic(*Variable))
      useGlobal(*Variable, Place);
    else if (Variable->isUsableInConstantExpressions(Context))
      useConstant(*Variable, Place);
  }

  void useGlobal(const VarDecl &Variable, SourceLocation Place) {
    const VarDecl *Initialized = Variable.getInitializingDeclaration();
    const auto Reject = [&](StringRef Cause, StringRef Remedy) {
      Found.Problems.push_back(
          {("a kernel cannot use '" + Variable.getName() + "', a " +
            (Variable.isStaticLocal() ? "static" : "global") + " variable " + Cause + "; " + Remedy)
               .str(),
           Place});
    };
    if (isWritable(Variable))
      Reject("that is not const", "make it constexpr, capture a local copy, or keep it in USM");
    else if (hasState(Variable) && Initialized && Initialized->hasInit() &&
             !Initialized->hasConstantInitialization())
      Reject("that is initialized at run time", "make it constexpr, or capture a local copy");
    else
      Found.References.push_back({&Variable, Place});
  }

  void dispatch(const CallExpr &Call, const CXXMethodDecl &Method, const Expr &Object) {
    for (const Expr *Argument : Call.arguments())
      walk(Argument);
    if (const CXXMethodDecl *Known = Method.getDevirtualizedMethod(&Object, false))
      return refer(Known, Call.getExprLoc());
    reject(Call, "call the virtual function '" + Method.getQualifiedNameAsString() +
                     "'; use a template or std::variant, or make the class final");
  }

  void destroy(QualType Type, SourceLocation Place) {
    const CXXRecordDecl *Class = Context.getBaseElementType(Type)->getAsCXXRecordDecl();
    if (Class && !Class->hasTrivialDestructor() && Class->getDestructor())
      refer(Class->getDestructor(), Place);
  }

  void destroyMembers(const CXXDestructorDecl &Destructor) {
    const CXXRecordDecl &Class = *Destructor.getParent();
    if (Class.isUnion())
      return;
    for (const FieldDecl *Field : Class.fields())
      destroy(Field->getType(), Destructor.getLocation());
    for (const CXXBaseSpecifier &Base : Class.bases())
      destroy(Base.getType(), Destructor.getLocation());
  }

  const FunctionDecl &Definition;
  const ASTContext &Context;
  TypeFeatures &Features;
  const bool HasAssembly, IsLibraryCode;
  Uses Found;
};

} // namespace

bool isWritable(const VarDecl &Variable) {
  const CXXRecordDecl *Class = classOf(Variable);
  return hasState(Variable) &&
         (!elementOf(Variable).isConstQualified() || (Class && Class->hasMutableFields()));
}

Uses findUses(const FunctionDecl &Definition, TypeFeatures &Features, bool HasAssembly) {
  return UseFinder(Definition, Features, HasAssembly).read();
}

} // namespace falx::plugin

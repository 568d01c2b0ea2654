// Kernel attributes may follow a lambda's parameters, where they belong to its type. A plugin can
// add no type attribute, so these pose as [[clang::annotate_type]]. That takes a string first,
// which the preprocessor is made to insert.
//
// A lambda would capture a local constant that its attribute names, since Clang takes the argument
// for a reference. So the arguments are also wrapped in a call, which takes them by value.
#include "clang-plugin/language/Attributes.h"

#include "clang-plugin/passes/Findings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace falx::plugin {
namespace {

constexpr auto Standard = AttributeCommonInfo::AS_CXX11;
constexpr ParsedAttrInfo::Spelling KernelSpellings[] = {
    {Standard, "sycl::reqd_work_group_size"},
    {Standard, "sycl::reqd_sub_group_size"},
    {Standard, "intel::reqd_sub_group_size"},
    {Standard, "sycl::device_has"},
    // Clang skips an attribute's arguments unless it knows the name without its scope.
    {Standard, "reqd_work_group_size"},
    {Standard, "reqd_sub_group_size"},
    {Standard, "device_has"},
};
constexpr ParsedAttrInfo::Spelling HintSpellings[] = {{Standard, "sycl::work_group_size_hint"},
                                                      {Standard, "sycl::vec_type_hint"}};
constexpr ParsedAttrInfo::Spelling ExternalSpelling[] = {
    {AttributeCommonInfo::AS_GNU, "falx_external"}};
constexpr StringRef External = "falx_external";
/// Declared in sycl/detail/kernel_table.hpp.
constexpr StringRef ByValue = "__falx_attribute_arguments";

/// The host pass has no use for these, and would emit them as data. In a template it must have them
/// all the same: instantiating the arguments can make a generic lambda capture a constant.
void annotate(Decl &Target, StringRef Name, MutableArrayRef<Expr *> Arguments, SourceRange Place) {
  ASTContext &Context = Target.getASTContext();
  if (Context.getLangOpts().SYCLIsDevice || (Target.isTemplated() && !Arguments.empty()))
    Target.addAttr(
        AnnotateAttr::CreateImplicit(Context, Name, Arguments.data(), Arguments.size(), Place));
}

const AnnotateAttr *findAnnotation(const Decl &Target, StringRef Name) {
  for (const AnnotateAttr *Annotation : Target.specific_attrs<AnnotateAttr>())
    if (Annotation->getAnnotation() == Name)
      return Annotation;
  return nullptr;
}

struct KernelAttribute : ParsedAttrInfo {
  KernelAttribute() {
    AttrKind = AttributeCommonInfo::AT_AnnotateType;
    IsType = true;
    OptArgs = 15; // any number
    Spellings = KernelSpellings;
  }

  AttrHandling handleDeclAttribute(Sema &Semantics, Decl *Target,
                                   const ParsedAttr &Given) const override {
    SmallVector<Expr *> Arguments;
    for (unsigned Index = 1; Index < Given.getNumArgs(); ++Index)
      Arguments.push_back(Given.getArgAsExpr(Index));
    // Clang's code generator takes an annotation's arguments to be folded already.
    if (!Semantics.ConstantFoldAttrArgs(Given, Arguments))
      return AttributeNotApplied;
    annotate(*Target, Given.getAttrName()->getName(), Arguments, Given.getRange());
    return AttributeApplied;
  }
};

struct HintAttribute : ParsedAttrInfo {
  HintAttribute() : ParsedAttrInfo(AttributeCommonInfo::IgnoredAttribute) {
    Spellings = HintSpellings;
  }
};

struct ExternalAttribute : ParsedAttrInfo {
  ExternalAttribute() { Spellings = ExternalSpelling; }

  AttrHandling handleDeclAttribute(Sema &, Decl *Target, const ParsedAttr &Given) const override {
    annotate(*Target, External, {}, Given.getRange());
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<KernelAttribute> AddKernel("falx-kernel", "");
const ParsedAttrInfoRegistry::Add<HintAttribute> AddHint("falx-hint", "");
const ParsedAttrInfoRegistry::Add<ExternalAttribute> AddExternal("falx-external", "");

/// Turns `sycl::name(arguments)` into `sycl::name("name", ByValue(arguments))` as it is read.
class ArgumentRewriter {
public:
  explicit ArgumentRewriter(Preprocessor &PP) : PP(PP) {}

  void operator()(const Token &Next) {
    if (Next.is(tok::l_paren) && OpenParentheses)
      ++OpenParentheses;
    else if (Next.is(tok::l_paren) && Scope && Name && isKernelAttribute())
      beginArguments(Next.getLocation());
    else if (Next.is(tok::r_paren) && OpenParentheses && --OpenParentheses == 1)
      insert({Next});
    const IdentifierInfo *Word = Next.is(tok::identifier) ? Next.getIdentifierInfo() : nullptr;
    if (Next.is(tok::coloncolon))
      Scope = Name;
    else if (!Word || Name)
      Scope = nullptr;
    Name = Word;
  }

private:
  bool isKernelAttribute() const {
    return llvm::any_of(KernelSpellings, [&](const ParsedAttrInfo::Spelling &Known) {
      return StringRef(Known.NormalizedFullName).split("::") ==
             std::pair(Scope->getName(), Name->getName());
    });
  }

  void beginArguments(SourceLocation Place) {
    const auto Make = [&](tok::TokenKind Kind) {
      Token Made;
      Made.startToken();
      Made.setKind(Kind);
      Made.setLocation(Place);
      return Made;
    };
    Token Text = Make(tok::string_literal), Function = Make(tok::identifier);
    PP.CreateString('"' + Name->getName().str() + '"', Text, Place, Place);
    Function.setIdentifierInfo(PP.getIdentifierInfo(ByValue));
    // Ahead of sycl.hpp, the function is not declared.
    if (!PP.isMacroDefined("FALX_KERNEL_TABLE"))
      return insert({Text, Make(tok::comma)});
    insert({Text, Make(tok::comma), Function, Make(tok::l_paren)});
    OpenParentheses = 1;
  }

  /// These are read next, and this watcher sees them too.
  void insert(ArrayRef<Token> Tokens) {
    auto Copy = std::make_unique<Token[]>(Tokens.size());
    llvm::copy(Tokens, Copy.get());
    PP.EnterTokenStream(std::move(Copy), Tokens.size(), /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/false);
  }

  Preprocessor &PP;
  /// Set while the last tokens are `Scope::Name`.
  const IdentifierInfo *Scope = nullptr, *Name = nullptr;
  /// Within a rewritten attribute: its own, the inserted call's, and any in the arguments.
  unsigned OpenParentheses = 0;
};

/// The arguments as the user wrote them.
SmallVector<const Expr *> argumentsOf(const AnnotateAttr &Annotation) {
  if (Annotation.args_size() == 1)
    if (const auto *Call = dyn_cast<CallExpr>((*Annotation.args_begin())->IgnoreParenImpCasts()))
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          Callee && Callee->getIdentifier() && Callee->getName() == ByValue)
        return SmallVector<const Expr *>(Call->arguments());
  return SmallVector<const Expr *>(Annotation.args());
}

} // namespace

void acceptKernelAttributes(Preprocessor &PP) {
  // Clang makes these on first use, without a lock, and the passes run side by side.
  getAttributePluginInstances();
  PP.setTokenWatcher(ArgumentRewriter(PP));
}

void adoptKernelAttributes(const CXXRecordDecl &Class) {
  for (Decl *Member : Class.decls()) {
    FunctionDecl *Method = Member->getAsFunction();
    if (!Method || Method->getOverloadedOperator() != OO_Call || !Method->getTypeSourceInfo())
      continue;
    TypeLoc Type = Method->getTypeSourceInfo()->getTypeLoc();
    for (AttributedTypeLoc Layer; (Layer = Type.getAsAdjusted<AttributedTypeLoc>());
         Type = Layer.getModifiedLoc()) {
      const auto *Given = Layer.getAttrAs<AnnotateTypeAttr>();
      if (!Given || findAnnotation(*Method, Given->getAnnotation()))
        continue;
      SmallVector<Expr *> Arguments(Given->args());
      annotate(*Method, Given->getAnnotation(), Arguments, Given->getRange());
    }
  }
}

std::optional<SmallVector<std::int64_t, 3>> kernelAttribute(const FunctionDecl &Function,
                                                            StringRef Name) {
  const AnnotateAttr *Annotation = findAnnotation(Function, Name);
  if (!Annotation)
    return std::nullopt;
  const ASTContext &Context = Function.getASTContext();
  SmallVector<std::int64_t, 3> Values;
  for (const Expr *Argument : argumentsOf(*Annotation)) {
    Expr::EvalResult Result;
    if (Argument->isValueDependent() || !Argument->EvaluateAsInt(Result, Context)) {
      error(Context.getDiagnostics(), Argument->getExprLoc(),
            "the arguments of '" + Name + "' must be constant integers");
      return std::nullopt;
    }
    // What is too large for this is too large for any device.
    Values.push_back(Result.Val.getInt().tryExtValue().value_or(INT64_MAX));
  }
  return Values;
}

bool isSyclExternal(const FunctionDecl &Function) {
  return findAnnotation(*Function.getMostRecentDecl(), External);
}

} // namespace falx::plugin

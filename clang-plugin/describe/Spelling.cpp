#include "clang-plugin/describe/Spelling.h"

#include "clang-plugin/passes/Findings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace falx::plugin {
namespace {

class Speller {
public:
  Speller(const ASTContext &Context, std::vector<std::string> &Declarations)
      : Context(Context), Declarations(Declarations) {}

  /// Empty if a header cannot name the type.
  std::string spellName(QualType Type) {
    HasFailed = false;
    std::string Text = spell(Type);
    return HasFailed ? "" : Text;
  }

private:
  std::string fail() {
    HasFailed = true;
    return {};
  }

  std::string spell(QualType Type) {
    Type = Type.getCanonicalType();
    const std::string Qualifiers =
        Type.hasQualifiers() ? ' ' + Type.getQualifiers().getAsString() : "";
    if (Type->isBuiltinType())
      return Type.getAsString(Context.getPrintingPolicy());
    if (Type->isPointerType())
      return spell(Type->getPointeeType()) + " *" + Qualifiers;
    if (const TagDecl *Tag = Type->getAsTagDecl())
      return spell(*Tag) + Qualifiers;
    return fail();
  }

  std::string spell(const TagDecl &Tag) {
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Tag)) {
      const ClassTemplateDecl &Template = *Instance->getSpecializedTemplate();
      return declare(Template, [&] { return head(Template) + Tag.getKindName().str(); }) + '<' +
             spell(Instance->getTemplateArgs().asArray()) + '>';
    }
    if (const auto *Enum = dyn_cast<EnumDecl>(&Tag))
      return declare(
          Tag, [&] { return !Enum->isFixed()   ? fail()
                            : Enum->isScoped() ? "enum class"
                                               : "enum"; },
          " : " + spell(Enum->getIntegerType()));
    return declare(Tag, [&] { return Tag.getKindName().str(); });
  }

  std::string spell(ArrayRef<TemplateArgument> Arguments) {
    std::vector<std::string> Parts;
    for (const TemplateArgument &Argument : Arguments) {
      if (Argument.getKind() == TemplateArgument::Type)
        Parts.push_back(spell(Argument.getAsType()));
      else if (Argument.getKind() == TemplateArgument::Integral)
        Parts.push_back("static_cast<" + spell(Argument.getIntegralType()) + ">(" +
                        toString(Argument.getAsIntegral(), 10) + ')');
      else if (Argument.getKind() != TemplateArgument::Pack)
        fail();
      else if (Argument.pack_size())
        Parts.push_back(spell(Argument.pack_elements()));
    }
    return llvm::join(Parts, ", ");
  }

  std::string head(const ClassTemplateDecl &Template) {
    std::vector<std::string> Parts;
    for (const NamedDecl *Parameter : *Template.getTemplateParameters()) {
      const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
      Parts.push_back((!Value                                    ? "typename"
                       : Value->getType()->isUndeducedAutoType() ? "auto"
                                                                 : spell(Value->getType())) +
                      (Parameter->isParameterPack() ? "..." : ""));
    }
    return "template <" + llvm::join(Parts, ", ") + "> ";
  }

  /// Returns the qualified name. A class that a function only declares, as in
  /// single_task<class fill>, is declared in the namespace, where the function then finds it.
  std::string declare(const NamedDecl &Named, llvm::function_ref<std::string()> Keywords,
                      const std::string &Ending = {}) {
    const auto *Tag = dyn_cast<TagDecl>(&Named);
    const DeclContext *Scope = Named.getDeclContext()->getRedeclContext();
    if (!Named.getIdentifier() || Scope->isRecord() ||
        (Scope->isFunctionOrMethod() && Tag->getDefinition()))
      return fail();

    std::string Qualified = "::" + Named.getName().str(), Opening, Closing;
    StringRef Outermost;
    for (; Scope; Scope = Scope->getParent()) {
      if (const auto *Space = dyn_cast<NamespaceDecl>(Scope)) {
        Outermost = Space->getName();
        if (!Outermost.empty())
          Qualified.insert(0, "::" + Outermost.str());
        Opening.insert(0, (Space->isInline() ? "inline namespace " : "namespace ") +
                              Outermost.str() + " { ");
        Closing += " }";
      }
    }
    // sycl.hpp has declared its own.
    if (Outermost == "sycl" || Outermost == "std" || Named.getName().starts_with("falx_"))
      return Qualified;
    const std::string Text =
        Opening + Keywords() + ' ' + Named.getName().str() + Ending + ';' + Closing;
    if (!llvm::is_contained(Declarations, Text))
      Declarations.push_back(Text);
    return Qualified;
  }

  const ASTContext &Context;
  std::vector<std::string> &Declarations;
  bool HasFailed = false;
};

} // namespace

void spellKernelNames(ArrayRef<KernelDecl> Kernels, header::Unit &Out) {
  // The host finds the other names through typeid.
  Out.Names.clear();
  llvm::StringSet<> Taken;
  for (auto [Kernel, Described] : llvm::zip_equal(Kernels, Out.Kernels)) {
    const ASTContext &Context = Kernel.Function->getASTContext();
    const std::string Spelling = Speller(Context, Out.Declarations).spellName(Kernel.Name);
    if (Spelling.empty() || !Taken.insert(Spelling).second)
      error(Context.getDiagnostics(), Kernel.Function->getLocation(),
            "with -fsycl-host-compiler, a kernel needs a name of its own that can be declared at "
            "namespace scope; name it, as in parallel_for<class my_kernel>");
    Described.Lookup.Spelling = Spelling;
    Described.IsLambda = Kernel.Function->isLambda();
    Out.Names.push_back({Described.Lookup, Described.Name});
  }
}

} // namespace falx::plugin

#include "clang-plugin/language/Language.h"

#include "clang-plugin/language/Attributes.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace falx::plugin {
namespace {

/// A number for a place in the source that is the same in every pass and every file that sees it.
/// Places inside a macro's definition do not count, since each pass may have its own.
unsigned positionNumber(SourceLocation Place, const SourceManager &Sources) {
  const unsigned Expansion = Sources.getFileOffset(Sources.getExpansionLoc(Place));
  const unsigned Within = Sources.getFileOffset(Sources.getFileLoc(Place)) - Expansion;
  return ((Expansion + Within * 1000003) & 0x3fffffff) + 1;
}

/// Clang counts the lambdas of a function, so one that only a single pass sees would rename all
/// that follow it. This numbers them by position instead.
class LanguageConsumer : public ASTConsumer, ASTMutationListener {
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *Completed) override {
    const auto *Class = dyn_cast<CXXRecordDecl>(Completed);
    if (!Class)
      return;
    adoptKernelAttributes(*Class);
    // Its name contains those of the lambdas around it, which are not complete yet.
    for (const DeclContext *Scope = Class; Scope; Scope = Scope->getParent())
      if (const auto *Closure = dyn_cast<CXXRecordDecl>(Scope); Closure && Closure->isLambda())
        number(const_cast<CXXRecordDecl &>(*Closure));
  }

  void number(CXXRecordDecl &Closure) {
    if (!Numbered.insert(&Closure).second)
      return;
    CXXRecordDecl::LambdaNumbering Numbering = Closure.getLambdaNumbering();
    const Decl *Owner =
        Numbering.ContextDecl ? Numbering.ContextDecl : cast<Decl>(Closure.getDeclContext());
    unsigned &Number = Numbering.DeviceManglingNumber;
    Number = positionNumber(Closure.getLocation(), Closure.getASTContext().getSourceManager());
    // A macro or a pack expansion can make several lambdas in one place.
    while (!Taken.insert({Owner, Number}).second)
      ++Number;
    Closure.setLambdaNumbering(Numbering);
  }

  llvm::DenseSet<const CXXRecordDecl *> Numbered;
  llvm::DenseSet<std::pair<const Decl *, unsigned>> Taken;
};

} // namespace

std::unique_ptr<ASTConsumer> extendLanguage(Preprocessor &PP) {
  acceptKernelAttributes(PP);
  return std::make_unique<LanguageConsumer>();
}

} // namespace falx::plugin

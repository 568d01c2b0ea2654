// Follows the calls of device code, and reports what is wrong there at the user's own line.
#pragma once

#include "clang-plugin/check/Uses.h"

#include <set>

namespace falx::plugin {

/// Whether the standard library calls this to throw. On a device it ends the kernel instead.
bool isThrowHelper(const clang::FunctionDecl &Function);

class CallGraph {
public:
  CallGraph(const clang::ASTContext &Context, TypeFeatures &Features)
      : Context(Context), Features(Features) {}

  /// Checks all that `Root` reaches, and returns the aspects that it needs.
  std::uint64_t check(const clang::FunctionDecl &Root);

  /// The call operator of `Function`, or of a base, that the checked `Root` runs.
  const clang::FunctionDecl *findCallOperator(const clang::FunctionDecl &Root,
                                              const clang::CXXRecordDecl &Function) const;

  /// Reports an error where the checked code first uses `Target`, or else where it is declared.
  void reportUse(const clang::ValueDecl &Target, const llvm::Twine &Text);

private:
  struct Node {
    /// The first use that was found. A root has no caller.
    const clang::ValueDecl *Caller = nullptr;
    clang::SourceLocation UsedAt;
    std::vector<const clang::ValueDecl *> Callees;
    std::uint64_t Aspects = 0;
    bool IsOnStack = true;
  };

  std::uint64_t visit(const clang::ValueDecl &Target, const clang::ValueDecl *Caller,
                      clang::SourceLocation Place);
  void report(const clang::ValueDecl *Inside, clang::SourceLocation Place, const llvm::Twine &Text);

  const clang::ASTContext &Context;
  TypeFeatures &Features;
  /// By canonical declaration.
  std::map<const clang::Decl *, Node> Nodes;
  std::set<std::pair<clang::FileID, unsigned>> ReportedLines;
};

} // namespace falx::plugin

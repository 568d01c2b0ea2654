// Follows the calls of device code, and reports what is wrong there at the user's own line.
#pragma once

#include "clang-plugin/check/Uses.h"

#include <set>
#include <unordered_map>

namespace falx::plugin {

/// Whether the standard library calls this to throw. On a device it ends the kernel instead.
bool isThrowHelper(const clang::FunctionDecl &Function);

class CallGraph {
public:
  /// A problem in a function that kernels reach. emit/Refusals.h decides whether it can happen.
  struct Suspect {
    const clang::ValueDecl *Inside;
    Uses::Problem Problem;
    /// For recursion, the canonical declaration of each function in the cycle.
    std::vector<const clang::Decl *> Cycle = {};
  };

  CallGraph(const clang::ASTContext &Context, TypeFeatures &Features, bool HasAssembly)
      : Context(Context), Features(Features), HasAssembly(HasAssembly) {}

  /// Reads all that `Root` reaches, and returns the aspects that it needs.
  std::uint64_t add(const clang::FunctionDecl &Root);

  clang::DiagnosticsEngine &diagnostics() const;
  llvm::ArrayRef<Suspect> suspects() const { return Suspects; }

  // These take a root that has been added.
  /// What each function that it reaches uses.
  std::vector<const Uses *> usesFrom(const clang::FunctionDecl &Root) const;
  /// The call operator of `Function`, or of a base, that it runs.
  const clang::FunctionDecl *findCallOperator(const clang::FunctionDecl &Root,
                                              const clang::CXXRecordDecl &Function) const;

  /// Reports an error at the user's line that leads to the problem, once for each line.
  void report(const Suspect &Found) {
    report(Found.Inside, Found.Problem.Place, Found.Problem.Text);
  }
  /// Reports an error where device code first uses `Target`, or else where it is declared.
  void reportUse(const clang::ValueDecl &Target, const llvm::Twine &Text);

private:
  struct Node {
    /// The first use that was found. A root has no caller.
    const clang::ValueDecl *Caller = nullptr;
    clang::SourceLocation UsedAt;
    Uses Own;
    /// Its own, and those of all that it reaches.
    std::uint64_t Aspects = 0;
    bool IsOnStack = true;
  };

  const Node &nodeOf(const clang::ValueDecl &Target) const;
  /// Calls `Visit` with all that `Root` reaches, the nearest first, until it returns true.
  void search(const clang::FunctionDecl &Root,
              llvm::function_ref<bool(const clang::ValueDecl &, const Node &)> Visit) const;
  std::uint64_t visit(const clang::ValueDecl &Target, const clang::ValueDecl *Caller,
                      clang::SourceLocation Place);
  void addRecursion(const clang::ValueDecl &Target, const clang::ValueDecl &Caller,
                    clang::SourceLocation Place);
  void report(const clang::ValueDecl *Inside, clang::SourceLocation Place, const llvm::Twine &Text);

  const clang::ASTContext &Context;
  TypeFeatures &Features;
  const bool HasAssembly;
  /// By canonical declaration.
  std::unordered_map<const clang::Decl *, Node> Nodes;
  std::vector<Suspect> Suspects;
  std::set<std::pair<clang::FileID, unsigned>> ReportedLines;
};

} // namespace falx::plugin

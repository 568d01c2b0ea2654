#include "clang-plugin/check/CallGraph.h"

#include "clang-plugin/passes/Findings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace falx::plugin {

static std::string readable(const ValueDecl &Target) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Target);
  if (Method && isLambdaCallOperator(Method))
    return "a lambda";
  return "'" + Target.getQualifiedNameAsString() + "'";
}

bool isThrowHelper(const FunctionDecl &Function) {
  return Function.isInStdNamespace() && Function.getIdentifier() &&
         Function.getName().starts_with("__throw_");
}

std::uint64_t CallGraph::check(const FunctionDecl &Root) { return visit(Root, nullptr, {}); }

std::uint64_t CallGraph::visit(const ValueDecl &Target, const ValueDecl *Caller,
                               SourceLocation Place) {
  const auto [Entry, IsNew] = Nodes.try_emplace(Target.getCanonicalDecl());
  Node &Here = Entry->second;
  if (!IsNew) {
    if (Here.IsOnStack)
      report(Caller, Place,
             "a kernel cannot call " + readable(Target) +
                 " recursively; rewrite it as a loop, with an array as its stack if it needs one");
    return Here.Aspects;
  }

  Here.Caller = Caller;
  Here.UsedAt = Place;
  const auto *Function = dyn_cast<FunctionDecl>(&Target);
  const FunctionDecl *Definition = Function ? Function->getDefinition() : nullptr;
  if (Definition && !isThrowHelper(*Definition)) {
    const Uses Found = findUses(*Definition, Features);
    Here.Aspects = Found.Aspects;
    for (const Uses::Problem &Problem : Found.Problems)
      report(&Target, Problem.Place, Problem.Text);
    for (const Uses::Reference &Used : Found.References) {
      Here.Callees.push_back(Used.Target);
      Here.Aspects |= visit(*Used.Target, &Target, Used.Place);
    }
  }
  Here.IsOnStack = false;
  return Here.Aspects;
}

const FunctionDecl *CallGraph::findCallOperator(const FunctionDecl &Root,
                                                const CXXRecordDecl &Function) const {
  llvm::SetVector<const ValueDecl *> Reached;
  Reached.insert(&Root);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Reached[Next]);
    if (Method && Method->getOverloadedOperator() == OO_Call &&
        (declaresSameEntity(Method->getParent(), &Function) ||
         Function.isDerivedFrom(Method->getParent())))
      return Method->getMostRecentDecl();
    Reached.insert_range(Nodes.at(Reached[Next]->getCanonicalDecl()).Callees);
  }
  return nullptr;
}

void CallGraph::reportUse(const ValueDecl &Target, const Twine &Text) {
  const auto Found = Nodes.find(Target.getCanonicalDecl());
  if (Found == Nodes.end())
    return error(Context.getDiagnostics(), Target.getLocation(), Text);
  report(Found->second.Caller, Found->second.UsedAt, Text);
}

void CallGraph::report(const ValueDecl *Inside, SourceLocation Place, const Twine &Text) {
  const SourceManager &Sources = Context.getSourceManager();
  // The places that lead to the problem, from the inside out.
  struct Step {
    const ValueDecl *Inside;
    SourceLocation Place;
  };
  std::vector<Step> Chain;
  while (Inside) {
    Chain.push_back({Inside, Place});
    const Node &Here = Nodes.at(Inside->getCanonicalDecl());
    Inside = Here.Caller;
    Place = Here.UsedAt;
  }
  const auto IsUsers = [&](const Step &At) {
    return !Sources.isInSystemHeader(Sources.getFileLoc(At.Place));
  };
  auto Blamed = llvm::find_if(Chain, IsUsers);
  if (Blamed == Chain.end())
    Blamed = Chain.begin();

  const SourceLocation InFile = Sources.getFileLoc(Blamed->Place);
  if (!ReportedLines.emplace(Sources.getFileID(InFile), Sources.getSpellingLineNumber(InFile))
           .second)
    return;
  DiagnosticsEngine &Engine = Context.getDiagnostics();
  error(Engine, Blamed->Place, Text);
  if (Blamed != Chain.begin())
    note(Engine, Chain.front().Place,
         "that happens here, in " + readable(*Chain.front().Inside) + ", which " +
             readable(*std::prev(Blamed)->Inside) + " leads to");
  for (auto Outer = std::next(Blamed); Outer != Chain.end(); ++Outer)
    if (IsUsers(*Outer))
      note(Engine, Outer->Place, readable(*std::prev(Outer)->Inside) + " is called here");
}

} // namespace falx::plugin

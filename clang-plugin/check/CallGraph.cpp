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

DiagnosticsEngine &CallGraph::diagnostics() const { return Context.getDiagnostics(); }

const CallGraph::Node &CallGraph::nodeOf(const ValueDecl &Target) const {
  const auto Found = Nodes.find(Target.getCanonicalDecl());
  assert(Found != Nodes.end() && "everything that a root reaches has a node");
  return Found->second;
}

std::uint64_t CallGraph::add(const FunctionDecl &Root) { return visit(Root, nullptr, {}); }

std::uint64_t CallGraph::visit(const ValueDecl &Target, const ValueDecl *Caller,
                               SourceLocation Place) {
  const auto [Entry, IsNew] = Nodes.try_emplace(Target.getCanonicalDecl());
  Node &Here = Entry->second;
  if (!IsNew) {
    if (Here.IsOnStack)
      addRecursion(Target, *Caller, Place);
    return Here.Aspects;
  }

  Here.Caller = Caller;
  Here.UsedAt = Place;
  if (const auto *Constant = dyn_cast<VarDecl>(&Target))
    Here.Own = findUses(*Constant);
  else if (const FunctionDecl *Definition = cast<FunctionDecl>(Target).getDefinition();
           Definition && !isThrowHelper(*Definition))
    Here.Own = findUses(*Definition, Features, HasAssembly);
  Here.Aspects = Here.Own.Aspects;
  for (const Uses::Problem &Problem : Here.Own.Problems)
    Suspects.push_back({&Target, Problem});
  for (const Uses::Reference &Used : Here.Own.References)
    Here.Aspects |= visit(*Used.Target, &Target, Used.Place);
  Here.IsOnStack = false;
  return Here.Aspects;
}

void CallGraph::addRecursion(const ValueDecl &Target, const ValueDecl &Caller,
                             SourceLocation Place) {
  Suspect Found{&Caller,
                {"a kernel cannot call " + readable(Target) +
                     " recursively, unless the depth is known when it is compiled; rewrite it as a "
                     "loop, with an array as its stack if it needs one",
                 Place, Uses::Problem::Recursion},
                {Target.getCanonicalDecl()}};
  for (const ValueDecl *Member = &Caller; !declaresSameEntity(Member, &Target);
       Member = nodeOf(*Member).Caller)
    Found.Cycle.push_back(Member->getCanonicalDecl());
  Suspects.push_back(std::move(Found));
}

void CallGraph::search(const FunctionDecl &Root,
                       llvm::function_ref<bool(const ValueDecl &, const Node &)> Visit) const {
  llvm::SetVector<const ValueDecl *> Reached;
  Reached.insert(&Root);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Node &Here = nodeOf(*Reached[Next]);
    if (Visit(*Reached[Next], Here))
      return;
    for (const Uses::Reference &Used : Here.Own.References)
      Reached.insert(Used.Target);
  }
}

std::vector<const Uses *> CallGraph::usesFrom(const FunctionDecl &Root) const {
  std::vector<const Uses *> All;
  search(Root, [&](const ValueDecl &, const Node &Here) {
    All.push_back(&Here.Own);
    return false;
  });
  return All;
}

const FunctionDecl *CallGraph::findCallOperator(const FunctionDecl &Root,
                                                const CXXRecordDecl &Function) const {
  const FunctionDecl *Found = nullptr;
  search(Root, [&](const ValueDecl &Reached, const Node &) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Reached);
    if (Method && Method->getOverloadedOperator() == OO_Call &&
        (declaresSameEntity(Method->getParent(), &Function) ||
         Function.isDerivedFrom(Method->getParent())))
      Found = Method->getMostRecentDecl();
    return Found != nullptr;
  });
  return Found;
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
    const Node &Here = nodeOf(*Inside);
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
      note(Engine, Outer->Place,
           readable(*std::prev(Outer)->Inside) +
               (isa<VarDecl>(std::prev(Outer)->Inside) ? " is used here" : " is called here"));
}

} // namespace falx::plugin

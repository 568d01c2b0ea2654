#include "clang-plugin/describe/MacroCopies.h"

#include "clang-plugin/passes/Findings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace falx::plugin {
namespace {

/// What all copies of a lambda have in common, in every pass. Empty unless a macro made it.
std::string originOf(const CXXRecordDecl &Function) {
  if (!Function.isLambda() || !Function.getLocation().isMacroID())
    return "";
  const ASTContext &Context = Function.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  std::string Origin = Sources.getFileLoc(Function.getLocation()).printToString(Sources);
  const DeclContext *Scope = Function.getParent();
  while (isLambdaCallOperator(Scope))
    Scope = Scope->getParent()->getParent();
  llvm::raw_string_ostream Text(Origin);
  if (const auto *Holder = dyn_cast<FunctionDecl>(Scope))
    Holder->getNameForDiagnostic(Text, Context.getPrintingPolicy(), /*Qualified=*/true);
  return Origin;
}

} // namespace

MacroCopies countMacroCopies(ArrayRef<KernelDecl> Kernels) {
  MacroCopies Counts;
  for (const KernelDecl &Kernel : Kernels)
    if (const std::string Origin = originOf(*Kernel.Function); !Origin.empty())
      ++Counts[Origin];
  return Counts;
}

void compareMacroCopies(ArrayRef<KernelDecl> Kernels, const MacroCopies &OnDevice,
                        StringRef Device) {
  const MacroCopies OnHost = countMacroCopies(Kernels);
  llvm::DenseSet<SourceLocation> Reported;
  for (const KernelDecl &Kernel : Kernels) {
    const std::string Origin = originOf(*Kernel.Function);
    const unsigned HostCount = OnHost.lookup(Origin), DeviceCount = OnDevice.lookup(Origin);
    const ASTContext &Context = Kernel.Function->getASTContext();
    const SourceLocation Place =
        Context.getSourceManager().getFileLoc(Kernel.Function->getLocation());
    if (DeviceCount == 0 || DeviceCount == HostCount || !Reported.insert(Place).second)
      continue;
    warning(Context.getDiagnostics(), Place,
            "a macro makes " + Twine(DeviceCount) + " of this kernel for " + Device + " but " +
                Twine(HostCount) +
                " for the host, so a launch may run the wrong one; define the macro outside any "
                "#if that tests for a device");
  }
}

} // namespace falx::plugin

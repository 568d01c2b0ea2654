#include "clang-plugin/emit/Imports.h"

#include "clang-plugin/language/Attributes.h"
#include "clang-plugin/passes/Findings.h"
#include "device-compiler/Diagnostics.h"

#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace falx::plugin {

/// Empty if another file may define it.
static std::string problemWith(const ValueDecl &Source, const std::string &Name) {
  const auto *Function = dyn_cast<FunctionDecl>(&Source);
  if (!Function)
    return "a kernel cannot use " + Name +
           ", whose value is not in this file; define it as an inline constexpr variable in a "
           "header, or capture a local copy";
  if (Function->isVariadic())
    return "a kernel cannot call the variadic function " + Name +
           "; to print, use sycl::stream or sycl::ext::oneapi::experimental::printf";
  if (!isSyclExternal(*Function))
    return "a kernel cannot call " + Name +
           ", which is not defined in this file; define it in a header, or declare and define it "
           "with SYCL_EXTERNAL";
  return {};
}

/// Where the first kernel or SYCL_EXTERNAL function that uses `Symbol` is defined.
static SourceLocation findUser(const llvm::Value &Symbol, PlaceOfSymbol PlaceOf) {
  for (const llvm::User *Use : Symbol.users()) {
    if (const auto *Step = dyn_cast<llvm::Instruction>(Use))
      return PlaceOf(Step->getFunction()->getName());
    if (!isa<llvm::Function>(Use) && Use != &Symbol)
      return findUser(*Use, PlaceOf);
  }
  return {};
}

void checkImports(ArrayRef<std::string> Imports, CallGraph &Calls, CodeGenerator &Generator,
                  PlaceOfSymbol PlaceOf) {
  const llvm::Module &Code = *Generator.GetModule();
  DiagnosticsEngine &Engine = Calls.diagnostics();
  for (const std::string &Symbol : Imports) {
    const auto *Source = dyn_cast_or_null<ValueDecl>(Generator.GetDeclForMangledName(Symbol));
    const std::string Name = compiler::readable(Symbol);
    if (!Source)
      error(Engine, findUser(*Code.getNamedValue(Symbol), PlaceOf),
            "this code needs " + Name +
                ", which devices do not have; keep 128-bit division and classes with virtual "
                "functions out of kernels");
    else if (const std::string Problem = problemWith(*Source, Name); !Problem.empty())
      Calls.reportUse(*Source, Problem);
  }

  // Code may reach a variable through a constant's value, as with `int *const first = table`.
  for (const llvm::GlobalVariable &Variable : Code.globals()) {
    const auto *Source =
        dyn_cast_or_null<VarDecl>(Generator.GetDeclForMangledName(Variable.getName()));
    if (Source && !Variable.isDeclaration() && isWritable(*Source))
      Calls.reportUse(*Source, "a kernel uses '" + Source->getName() +
                                   "' through a constant pointer, but it is not const; make it "
                                   "constexpr, or keep it in USM");
  }
}

} // namespace falx::plugin

#include "clang-plugin/describe/Globals.h"

#include "device-compiler/Compiler.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace falx::plugin {

static const ClassTemplateSpecializationDecl *classOf(const VarDecl &Variable) {
  return dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Variable.getType()->getAsCXXRecordDecl());
}

bool isDeviceGlobal(const VarDecl &Variable) {
  const ClassTemplateSpecializationDecl *Class = classOf(Variable);
  return Class && Variable.isFileVarDecl() && Variable.getTLSKind() == VarDecl::TLS_None &&
         Class->getQualifiedNameAsString() == "sycl::ext::oneapi::experimental::device_global";
}

std::vector<header::Global> takeDeviceGlobals(CodeGenerator &Generator, std::uint64_t FileHash) {
  std::vector<header::Global> Found;
  for (llvm::GlobalVariable &Emitted : Generator.GetModule()->globals()) {
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(Generator.GetDeclForMangledName(Emitted.getName()));
    if (!Variable || !isDeviceGlobal(*Variable))
      continue;
    const TypeInfoChars Layout = Variable->getASTContext().getTypeInfoInChars(
        classOf(*Variable)->getTemplateArgs()[0].getAsType());
    header::Global &Described = Found.emplace_back();
    Described.Name = Described.Symbol = Emitted.getName();
    if (!Variable->isExternallyVisible())
      Described.Name += std::string(format::NameSuffix) + llvm::utohexstr(FileHash);
    Described.Size = Layout.Width.getQuantity();
    Described.Alignment = std::max<std::uint64_t>(Layout.Align.getQuantity(),
                                                  Emitted.getAlign().valueOrOne().value());
    compiler::declareDeviceGlobal(Emitted, Described.Name);
  }
  return Found;
}

} // namespace falx::plugin

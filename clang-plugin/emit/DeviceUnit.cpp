#include "clang-plugin/emit/DeviceUnit.h"

#include "clang-plugin/check/CallGraph.h"
#include "clang-plugin/describe/Describe.h"
#include "clang-plugin/describe/Globals.h"
#include "clang-plugin/describe/Spelling.h"
#include "clang-plugin/emit/CompileErrors.h"
#include "clang-plugin/emit/Images.h"
#include "clang-plugin/language/Attributes.h"
#include "clang-plugin/language/Language.h"
#include "clang-plugin/passes/Findings.h"
#include "device-compiler/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace falx::plugin {
namespace {

/// Each symbol that the function is compiled to.
SmallVector<GlobalDecl, 2> symbolsOf(const FunctionDecl &Function) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    return {{Constructor, Ctor_Complete}, {Constructor, Ctor_Base}};
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function))
    return {{Destructor, Dtor_Complete}, {Destructor, Dtor_Base}};
  return {&Function};
}

void defineAsString(llvm::Function &Target, StringRef Text) {
  Target.deleteBody();
  llvm::IRBuilder<> Builder(llvm::BasicBlock::Create(Target.getContext(), "", &Target));
  const unsigned Space = Target.getDataLayout().getDefaultGlobalsAddressSpace();
  Builder.CreateRet(Builder.CreateAddrSpaceCast(Builder.CreateGlobalString(Text, "name", Space),
                                                Target.getReturnType()));
}

/// Passes everything on to Clang's code generator, which emits only what entries and exports reach.
class DeviceConsumer : public MultiplexConsumer {
public:
  DeviceConsumer(std::vector<std::unique_ptr<ASTConsumer>> Parts, CodeGenerator &Generator,
                 CompilerInstance &Compiler, const Options &Given, unsigned OptLevel,
                 header::Unit &Out)
      : MultiplexConsumer(std::move(Parts)), Generator(Generator), Compiler(Compiler),
        Context(Compiler.getASTContext()), Given(Given), OptLevel(OptLevel), Out(Out),
        Calls(Context, Features) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *Declared : Group)
      findExports(*Declared);
    return MultiplexConsumer::HandleTopLevelDecl(Group);
  }

  /// Emitting a class's table would emit each of its virtual functions, used or not.
  void HandleVTable(CXXRecordDecl *) override {}

  void HandleTranslationUnit(ASTContext &) override {
    if (hasFailed())
      return;
    const std::vector<KernelDecl> Kernels = findKernels(Context);
    describeKernels(Compiler.getSema(), Kernels, Calls, Features, fileHash(), Out);
    if (!Given.HostCompiler.empty())
      spellKernelNames(Kernels, Out);
    // Each file that calls an inline function has its own copy.
    Exports.remove_if([&](const FunctionDecl *Function) {
      return isDiscardableGVALinkage(Context.GetGVALinkageForFunction(Function));
    });
    for (const FunctionDecl *Export : Exports)
      Calls.check(*Export);
    if (hasFailed() || (Out.Kernels.empty() && Exports.empty()))
      return;
    if (llvm::Error Problem = build())
      reportCompileError(Context.getSourceManager(), Out, std::move(Problem));
  }

private:
  bool hasFailed() const { return Context.getDiagnostics().hasErrorOccurred(); }

  std::uint64_t fileHash() const {
    const SourceManager &Sources = Context.getSourceManager();
    return llvm::xxh3_64bits(Out.Source + Compiler.getPreprocessor().getPredefines() +
                             Sources.getBufferData(Sources.getMainFileID()).str());
  }

  void findExports(const Decl &Declared) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
      for (const Decl *Inner : cast<DeclContext>(&Declared)->decls())
        findExports(*Inner);
    const auto *Function = dyn_cast<FunctionDecl>(&Declared);
    if (Function && Function->hasAttrs() && Function->doesThisDeclarationHaveABody() &&
        !Function->isTemplated() && isSyclExternal(*Function))
      Exports.insert(Function);
  }

  llvm::Error build() {
    llvm::StringSet<> Offered;
    for (const FunctionDecl *Export : Exports)
      for (const GlobalDecl Symbol : symbolsOf(*Export))
        Offered.insert(Generator.GetAddrOfGlobal(Symbol, /*isForDefinition=*/false)->getName());
    // A table of virtual functions would refer to the host's type information.
    Compiler.getLangOpts().RTTI = false;
    MultiplexConsumer::HandleTranslationUnit(Context);
    if (hasFailed())
      return llvm::Error::success();

    llvm::Module &Code = *Generator.GetModule();
    renameTypes(Code);
    hideFunctions(Code, Offered);
    Out.Globals = takeDeviceGlobals(Generator, fileHash());
    for (const header::Kernel &Kernel : Out.Kernels)
      Code.getFunction(Kernel.Lookup.Mangled)->setName(Kernel.Name);
    Expected<std::string> KernelIr =
        addKernelIr(Out, Code, {OptLevel, Given.Checked, Given.UnsafeAtomics});
    if (!KernelIr)
      return KernelIr.takeError();
    for (const std::string &Import : Out.Imports)
      checkImport(Import);
    for (const llvm::GlobalVariable &Variable : Code.globals())
      checkVariable(Variable);
    if (hasFailed())
      return llvm::Error::success();
    if (llvm::Error Problem = save(Given, Out, "bc", *KernelIr))
      return Problem;
    return addTargetImages(Out, *KernelIr, Given);
  }

  /// Makes device code give the same names as the host's.
  void renameTypes(llvm::Module &Code) {
    for (const FunctionDecl *Asker : instantiationsOf(Context, "stable_name")) {
      llvm::Function *Emitted = Code.getFunction(Generator.GetMangledName(Asker));
      if (!Emitted)
        continue;
      const std::string Mangled = stableName(Context, typeArgument(*Asker, 0));
      for (const header::TypeName &Named : Out.Names)
        if (Named.Lookup.Mangled == Mangled)
          defineAsString(*Emitted, Named.Name);
    }
  }

  void hideFunctions(llvm::Module &Code, const llvm::StringSet<> &Offered) {
    if (llvm::GlobalVariable *Annotations = Code.getNamedGlobal("llvm.global.annotations"))
      Annotations->eraseFromParent();
    for (llvm::Function &Emitted : Code) {
      if (Emitted.isDeclaration() || Offered.contains(Emitted.getName()))
        continue;
      const auto *Source =
          dyn_cast_or_null<FunctionDecl>(Generator.GetDeclForMangledName(Emitted.getName()));
      if (Source && isThrowHelper(*Source))
        Emitted.deleteBody();
      else
        Emitted.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }

  /// Finds what code reaches only through a constant's value, as with `int *const first = table`.
  void checkVariable(const llvm::GlobalVariable &Variable) {
    const auto *Source =
        dyn_cast_or_null<VarDecl>(Generator.GetDeclForMangledName(Variable.getName()));
    if (Source && !Variable.isDeclaration() && isWritable(*Source))
      Calls.reportUse(*Source, "a kernel uses '" + Source->getName() +
                                   "' through a constant pointer, but it is not const; make it "
                                   "constexpr, or keep it in USM");
  }

  void checkImport(StringRef Symbol) {
    const auto *Source = dyn_cast_or_null<ValueDecl>(Generator.GetDeclForMangledName(Symbol));
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Source);
    const std::string Name = compiler::readable(Symbol);
    if (!Source)
      error(Context.getDiagnostics(), {},
            "device code needs " + Name +
                ", which devices do not have; keep 128-bit division and classes with virtual "
                "functions out of kernels");
    else if (!Function)
      Calls.reportUse(*Source, "a kernel cannot use " + Name +
                                   ", whose value is not in this file; define it as an inline "
                                   "constexpr variable in a header, or capture a local copy");
    else if (Function->isVariadic())
      Calls.reportUse(*Source, "a kernel cannot call the variadic function " + Name +
                                   "; to print, use sycl::stream or "
                                   "sycl::ext::oneapi::experimental::printf");
    else if (!isSyclExternal(*Function))
      Calls.reportUse(*Source, "a kernel cannot call " + Name +
                                   ", which is not defined in this file; define it in a header, "
                                   "or declare and define it with SYCL_EXTERNAL");
  }

  CodeGenerator &Generator;
  CompilerInstance &Compiler;
  ASTContext &Context;
  const Options &Given;
  const unsigned OptLevel;
  header::Unit &Out;
  TypeFeatures Features;
  CallGraph Calls;
  llvm::SetVector<const FunctionDecl *> Exports;
};

class DeviceAction : public ASTFrontendAction {
public:
  DeviceAction(const Options &Given, header::Unit &Out) : Given(Given), Out(Out) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Out.Source = recordedPath(Compiler.getLangOpts(), File);
    // The macros that show the level are set by now. At level 0, Clang would leave out the inline
    // members of extern templates, which devices have nowhere else.
    CodeGenOptions &Generation = Compiler.getCodeGenOpts();
    const unsigned OptLevel = Generation.OptimizationLevel;
    Generation.OptimizationLevel = 2;

    std::unique_ptr<CodeGenerator> Generator = CreateLLVMCodeGen(Compiler, Out.Source, Context);
    CodeGenerator &Kept = *Generator;
    std::vector<std::unique_ptr<ASTConsumer>> Parts;
    Parts.push_back(extendLanguage(Compiler.getPreprocessor()));
    Parts.push_back(std::move(Generator));
    return std::make_unique<DeviceConsumer>(std::move(Parts), Kept, Compiler, Given, OptLevel, Out);
  }

  const Options &Given;
  header::Unit &Out;
  llvm::LLVMContext Context;
};

} // namespace

std::unique_ptr<FrontendAction> makeDeviceAction(const Options &Given, header::Unit &Out) {
  return std::make_unique<DeviceAction>(Given, Out);
}

} // namespace falx::plugin

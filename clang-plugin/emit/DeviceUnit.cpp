#include "clang-plugin/emit/DeviceUnit.h"

#include "clang-plugin/check/CallGraph.h"
#include "clang-plugin/describe/Describe.h"
#include "clang-plugin/describe/Globals.h"
#include "clang-plugin/describe/Spelling.h"
#include "clang-plugin/emit/CompileErrors.h"
#include "clang-plugin/emit/Images.h"
#include "clang-plugin/emit/Imports.h"
#include "clang-plugin/emit/Refusals.h"
#include "clang-plugin/language/Attributes.h"
#include "clang-plugin/language/Language.h"
#include "clang-plugin/passes/Findings.h"
#include "clang-plugin/targets/NvidiaCalls.h"
#include "device-compiler/WorkGroupStatics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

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
                 CompilerInstance &Compiler, DeviceBuild &Build, DevicePass &Pass,
                 unsigned OptLevel)
      : MultiplexConsumer(std::move(Parts)), Generator(Generator), Compiler(Compiler),
        Context(Compiler.getASTContext()), Build(Build), Given(Build.options()), Pass(Pass),
        Out(Pass.Described), OptLevel(OptLevel),
        Calls(Context, Features, /*HasAssembly=*/Pass.Gpu.has_value()) {}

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
    Kernels = findKernels(Context);
    Pass.Copies = countMacroCopies(Kernels);
    describeKernels(Compiler.getSema(), Kernels, Calls, Features, Build, Pass);
    if (!Given.HostCompiler.empty())
      spellKernelNames(Kernels, Out);
    // Each file that calls an inline function has its own copy.
    Exports.remove_if([&](const FunctionDecl *Function) {
      return isDiscardableGVALinkage(Context.GetGVALinkageForFunction(Function));
    });
    for (const FunctionDecl *Export : Exports)
      Calls.add(*Export);
    for (const CallGraph::Suspect &Each : Calls.suspects())
      if (Each.Problem.What == Uses::Problem::X86Intrinsic) {
        Pass.UsesX86Intrinsics = true;
        Calls.report(Each);
      }
    if (hasFailed() || (Out.Kernels.empty() && Exports.empty()))
      return;
    if (llvm::Error Problem = build())
      reportCompileError(Context.getSourceManager(), Out, std::move(Problem));
  }

private:
  bool hasFailed() const { return Context.getDiagnostics().hasErrorOccurred(); }

  void findExports(const Decl &Declared) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
      for (const Decl *Inner : cast<DeclContext>(&Declared)->decls())
        findExports(*Inner);
    const auto *Function = dyn_cast<FunctionDecl>(&Declared);
    if (Function && Function->hasAttrs() && Function->doesThisDeclarationHaveABody() &&
        !Function->isTemplated() && isSyclExternal(*Function))
      Exports.insert(Function);
  }

  /// Has Clang emit the code, and readies it for the device compiler.
  void generate() {
    llvm::StringSet<> Offered;
    for (const FunctionDecl *Export : Exports)
      for (const GlobalDecl Symbol : symbolsOf(*Export))
        Offered.insert(Generator.GetAddrOfGlobal(Symbol, /*isForDefinition=*/false)->getName());
    // A table of virtual functions would refer to the host's type information.
    Compiler.getLangOpts().RTTI = false;
    MultiplexConsumer::HandleTranslationUnit(Context);
    if (hasFailed())
      return;

    llvm::Module &Code = *Generator.GetModule();
    renameTypes(Code);
    compiler::declareWorkGroupStatics(Code, std::string(format::NameSuffix) +
                                                llvm::utohexstr(Build.fileHash()));
    hideFunctions(Code, Offered);
    markSuspects(Calls, Generator);
    if (Pass.Gpu && Pass.Gpu->Triple == format::NvidiaTriple)
      lowerNvidiaBuiltins(Code);
    Out.Globals = takeDeviceGlobals(Generator, Build.fileHash());
    for (const header::Kernel &Kernel : Out.Kernels) {
      llvm::Function *Entry = Code.getFunction(Kernel.Lookup.Mangled);
      assert(Entry && "Clang emits each kernel_entry under its entry_name");
      Entry->setName(Kernel.Name);
    }
  }

  llvm::Error build() {
    generate();
    if (hasFailed())
      return llvm::Error::success();
    Expected<std::string> KernelIr =
        addKernelIr(Pass, *Generator.GetModule(), {OptLevel, Given.Checked, Given.UnsafeAtomics});
    if (!KernelIr)
      return KernelIr.takeError();
    reportSuspects(Calls, Generator);
    // What has been refused imports much that would only be further errors.
    if (!hasFailed())
      checkImports(Out.Imports, Calls, Generator,
                   [&](StringRef Symbol) { return placeOf(Symbol); });
    if (hasFailed())
      return llvm::Error::success();
    if (llvm::Error Problem = save(Given, Out, Pass.Gpu ? Pass.Gpu->Arch + ".bc" : "bc", *KernelIr))
      return Problem;
    if (Out.Kernels.empty())
      return llvm::Error::success();
    if (!Build.targets().Gap.empty())
      warning(Context.getDiagnostics(), {}, Build.targets().Gap);
    return addTargetImages(Pass, *KernelIr, Build.targets().Targets, Given);
  }

  SourceLocation placeOf(StringRef Symbol) {
    for (const auto [Kernel, Described] : llvm::zip_equal(Kernels, Out.Kernels))
      if (Described.Name == Symbol)
        return Kernel.Function->getLocation();
    const Decl *Source = Generator.GetDeclForMangledName(Symbol);
    return Source ? Source->getLocation() : SourceLocation();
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
    // No device runs constructors. A use of a variable that needs one has been marked.
    for (const StringRef Name :
         {"llvm.global.annotations", "llvm.global_ctors", "llvm.global_dtors"})
      if (llvm::GlobalVariable *List = Code.getNamedGlobal(Name))
        List->eraseFromParent();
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

  CodeGenerator &Generator;
  CompilerInstance &Compiler;
  ASTContext &Context;
  DeviceBuild &Build;
  const Options &Given;
  DevicePass &Pass;
  header::Unit &Out;
  const unsigned OptLevel;
  std::vector<KernelDecl> Kernels;
  TypeFeatures Features;
  CallGraph Calls;
  llvm::SetVector<const FunctionDecl *> Exports;
};

class DeviceAction : public ASTFrontendAction {
public:
  DeviceAction(DeviceBuild &Build, DevicePass &Pass) : Build(Build), Pass(Pass) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    const std::string &Source = Pass.Described.Source = recordedPath(Compiler.getLangOpts(), File);
    // The macros that show the level are set by now. At level 0, Clang would leave out the inline
    // members of extern templates, which devices have nowhere else.
    CodeGenOptions &Generation = Compiler.getCodeGenOpts();
    const unsigned OptLevel =
        Build.options().DeviceOptLevel.value_or(unsigned(Generation.OptimizationLevel));
    Generation.OptimizationLevel = 2;

    std::unique_ptr<CodeGenerator> Generator = CreateLLVMCodeGen(Compiler, Source, Context);
    CodeGenerator &Kept = *Generator;
    std::vector<std::unique_ptr<ASTConsumer>> Parts;
    Parts.push_back(extendLanguage(Compiler.getPreprocessor()));
    Parts.push_back(std::move(Generator));
    return std::make_unique<DeviceConsumer>(std::move(Parts), Kept, Compiler, Build, Pass,
                                            OptLevel);
  }

  DeviceBuild &Build;
  DevicePass &Pass;
  llvm::LLVMContext Context;
};

} // namespace

std::unique_ptr<FrontendAction> makeDeviceAction(DeviceBuild &Build, DevicePass &Pass) {
  return std::make_unique<DeviceAction>(Build, Pass);
}

} // namespace falx::plugin

// The CPU target: kernel IR in, an x86-64 shared object out. Steps.h lists the steps between.
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Linking.h"
#include "device-compiler/Passes.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/SharedObject.h"
#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/Versions.h"
#include "device-compiler/cpu/item/Checks.h"
#include "device-compiler/matrix/Lowering.h"
#include "format/Launch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr StringLiteral LevelNames[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};

constexpr StringLiteral FinishVectorCode =
    "early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm<allowspeculation>),early-cse<memssa>,dse,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg";
/// The loops of scalar code are its own, and are left to LLVM's vectorisers.
constexpr StringLiteral FinishScalarCode =
    "early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,"
    "instcombine<no-verify-fixpoint>,reassociate,"
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm<allowspeculation>,simple-loop-unswitch),"
    "simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-idiom,indvars,loop-deletion,"
    "loop-unroll-full),sroa<modify-cfg>,gvn,sccp,instcombine<no-verify-fixpoint>,memcpyopt,dse,"
    "loop-mssa(licm<allowspeculation>),adce,simplifycfg,loop-vectorize,"
    "instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,vector-combine,loop-unroll<O2>,"
    "instcombine<no-verify-fixpoint>,simplifycfg";

SmallVector<StringRef> featuresOf(StringRef Processor) {
  SmallVector<StringRef> Features;
  X86::getFeaturesForCPU(Processor, Features);
  return Features;
}

/// A named processor only tunes the code, so an image runs on every machine of the same level.
Isa levelOf(StringRef Processor) {
  const SmallVector<StringRef> Has = featuresOf(Processor);
  if (is_contained(Has, "avx512vl"))
    return Isa::Avx512;
  if (is_contained(Has, "avx2"))
    return Isa::Avx2;
  return is_contained(Has, "sse4.2") ? Isa::Sse4 : Isa::Baseline;
}

void setAttributes(Function &F, StringRef Processor, Isa Level) {
  AttributeMask Foreign;
  for (const Attribute &Each : F.getAttributes().getFnAttrs())
    if (Each.isStringAttribute() && !Each.getKindAsString().ends_with("-math"))
      Foreign.addAttribute(Each.getKindAsString());
  for (Attribute::AttrKind Kind : {Attribute::OptimizeNone, Attribute::NoInline,
                                   Attribute::AlwaysInline, Attribute::MustProgress})
    Foreign.addAttribute(Kind);
  F.removeFnAttrs(Foreign);
  F.addFnAttr("tune-cpu", Processor);
  F.addFnAttr("target-features", "+fast-gather");
  for (StringRef Key : {"prefer-vector-width", "min-legal-vector-width"})
    F.addFnAttr(Key, utostr(vectorBits(Level)));
  F.addFnAttr("probe-stack", "inline-asm");
  F.setUWTableKind(UWTableKind::Default);
  F.setDoesNotThrow();
}

bool isOptimised(const Unit &Work) { return Work.Choices.OptLevel > 0 && !Work.Choices.Checked; }

/// Code built for a GPU takes every function to be in its own image, but libm's are not.
void expectImports(Module &M) {
  for (Function &F : M)
    if (F.isDeclaration()) {
      F.setVisibility(GlobalValue::DefaultVisibility);
      F.setDSOLocal(false);
    }
}

void optimiseEntry(Function &Entry, bool HasVectors, TargetMachine &Machine, Isa Level) {
  runPasses(Entry, "sroa<modify-cfg>,simplifycfg", Machine);
  // Each loop of scalar code is about to become several, as LLVM vectorises and unrolls it.
  for (Function *Piece : cutIntoPieces(Entry, /*PieceBlocks=*/HasVectors ? 128 : 32)) {
    runPasses(*Piece, HasVectors ? FinishVectorCode : FinishScalarCode, Machine);
    if (HasVectors && Level < Isa::Avx512)
      widenMasks(*Piece);
  }
}

Error compileKernel(Kernel &K, const Unit &Work, TargetMachine &Machine, Isa Level) {
  setAttributes(*K.Entry, Work.For.Arch, Level);
  dropAliasMetadata(*K.Entry);
  mapScopes(*K.Entry);
  normaliseMath(*K.Entry);
  markGroupVariables(*K.Entry);
  const Item One = makeBody(K);
  const bool Optimise = isOptimised(Work);
  const std::vector<Gang> Versions = makeVersions(K, One, Machine, Level, Optimise);
  for (const Gang &G : Versions) {
    const uint64_t Bytes = divideCeil(G.FrameBytes, G.Width);
    if (Bytes > UINT32_MAX)
      return failure("the kernel " + readable(K.Traits.Name) + " has " + Twine(Bytes) +
                     " bytes of variables for each work-item; put large arrays in global memory");
    K.Facts.PrivateBytes = std::max<uint32_t>(K.Facts.PrivateBytes, Bytes);
  }
  K.Entry = makeEntry(K.Traits, Versions, K.Facts, Optimise);
  K.Entry->setName(K.Symbol);
  if (Optimise)
    optimiseEntry(*K.Entry, Versions[0].Width > 1, Machine, Level);
  return Error::success();
}

class CpuCompiler final : public TargetCompiler {
public:
  bool hasSubGroupSize(StringRef, unsigned Size) const override {
    return Size != 2 && isPowerOf2_32(Size) && Size <= format::CpuMaxSubGroupSize;
  }

  Expected<TargetCode> compile(Unit &Work) const override {
    const Isa Level = levelOf(Work.For.Arch);
    const StringRef LevelName = LevelNames[unsigned(Level)];
    auto Machine = makeTargetMachine(format::CpuTriple, LevelName, "", Work.Choices.OptLevel);
    if (!Machine)
      return Machine.takeError();
    for (Kernel &K : Work.Kernels) {
      if (K.Traits.Kind == FALX_KERNEL_ND_RANGE)
        K.Facts.SubGroupSize =
            K.Traits.SubGroupSize ? K.Traits.SubGroupSize : format::CpuDefaultSubGroupSize;
      if (Error Problem = matrix::lower(K, matrix::Hardware(K.Facts.SubGroupSize)))
        return Problem;
    }
    if (Error Problem = isOptimised(Work) && Level >= Isa::Avx2 ? inlineMath(Work) : useLibm(Work))
      return Problem;
    retarget(Work, **Machine, [](unsigned) { return 0U; });
    if (Work.Choices.Checked)
      addChecks(Work);
    expectImports(Work.M);
    for (Kernel &K : Work.Kernels)
      if (Error Problem = compileKernel(K, Work, **Machine, Level))
        return Problem;
    for (Function &F : Work.M)
      if (!F.isDeclaration()) {
        guardRotates(F);
        pinPrologue(F);
      }

    Expected<std::string> Object = emit(Work.M, **Machine, OutputKind::Object);
    if (!Object)
      return Object.takeError();
    Expected<std::string> Library = linkSharedObject(*Object, {"--eh-frame-hdr", "--no-rosegment"});
    if (!Library)
      return Library.takeError();
    return TargetCode{std::move(*Library), join(featuresOf(LevelName), ",")};
  }
};

} // namespace
} // namespace falx::compiler::cpu

const falx::compiler::TargetCompiler &falx::compiler::cpuCompiler() {
  static const cpu::CpuCompiler Compiler;
  return Compiler;
}

// The CPU target: kernel IR in, an x86-64 shared object out. docs/cpu.md describes it.
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Passes.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/SharedObject.h"
#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/Steps.h"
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

SmallVector<StringRef> featuresOf(StringRef Processor) {
  SmallVector<StringRef> Features;
  X86::getFeaturesForCPU(Processor, Features);
  return Features;
}

/// A named processor only tunes the code, so an image runs on every machine of the same level.
Isa levelOf(StringRef Processor) {
  const SmallVector<StringRef> Has = featuresOf(Processor);
  for (Isa Level : {Isa::Avx512, Isa::Avx2, Isa::Sse4})
    if (all_of(featuresOf(LevelNames[unsigned(Level)]),
               [&](StringRef Feature) { return is_contained(Has, Feature); }))
      return Level;
  return Isa::Baseline;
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
  for (StringRef Key : {"prefer-vector-width", "min-legal-vector-width"})
    F.addFnAttr(Key, utostr(vectorBits(Level)));
  F.addFnAttr("probe-stack", "inline-asm");
  F.setUWTableKind(UWTableKind::Default);
  F.setDoesNotThrow();
}

Error compileKernel(Kernel &K, const Unit &Work, Isa Level) {
  if (K.Traits.Kind == FALX_KERNEL_ND_RANGE)
    K.Facts.SubGroupSize =
        K.Traits.SubGroupSize ? K.Traits.SubGroupSize : format::CpuDefaultSubGroupSize;
  setAttributes(*K.Entry, Work.For.Arch, Level);
  mapScopes(*K.Entry);
  normaliseMath(*K.Entry);
  Expected<Item> One = makeBody(K);
  if (!One)
    return One.takeError();
  narrowLocalAtomics(*One->Body);

  Gang G;
  G.Body = One->Body;
  lowerCollectives(G, K.Facts.SubGroupSize);
  lowerScalarMath(*G.Body);
  G.Convergent = false;
  splitAtBarriers(G, {}, One->InspectsPointers);
  lowerLocalAtomics(*G.Body);
  K.Facts.PrivateBytes = G.FrameBytes;
  K.Entry = makeEntry(K.Traits, G, K.Facts, Work.Choices.OptLevel > 0);
  return Error::success();
}

class CpuCompiler final : public TargetCompiler {
public:
  bool hasSubGroupSize(StringRef, unsigned Size) const override {
    return Size != 2 && isPowerOf2_32(Size) && Size <= format::CpuMaxSubGroupSize;
  }

  Expected<TargetCode> compile(Unit &Work) const override {
    if (Work.Choices.Checked)
      return failure("this version of Falx has no checked mode; compile without --falx-check");
    const Isa Level = levelOf(Work.For.Arch);
    const StringRef LevelName = LevelNames[unsigned(Level)];
    auto Machine = makeTargetMachine(format::CpuTriple, LevelName, "", Work.Choices.OptLevel);
    if (!Machine)
      return Machine.takeError();
    retarget(Work, **Machine, [](unsigned) { return 0U; });
    for (Kernel &K : Work.Kernels)
      if (Error Problem = compileKernel(K, Work, Level))
        return Problem;
    if (Work.Choices.OptLevel > 0)
      optimize(Work.M, **Machine, Work.Choices.OptLevel);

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

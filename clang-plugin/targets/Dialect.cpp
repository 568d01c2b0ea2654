#include "clang-plugin/targets/Dialect.h"

#include "clang-plugin/targets/NvidiaBuiltins.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/MacroBuilder.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace falx::plugin {
namespace {

using OptionalGpu = std::optional<compiler::Target>;

bool isAmd(const OptionalGpu &Gpu) { return Gpu && Gpu->Triple == format::AmdTriple; }
bool isNvidia(const OptionalGpu &Gpu) { return Gpu && Gpu->Triple == format::NvidiaTriple; }

/// "gfx90a" for "gfx90a:xnack-".
StringRef processorOf(const compiler::Target &Gpu) { return StringRef(Gpu.Arch).split(':').first; }

/// Lets one TargetInfo ask another for what is protected.
struct Registers : TargetInfo {
  using TargetInfo::getGCCAddlRegNames, TargetInfo::getGCCRegAliases, TargetInfo::getGCCRegNames;
};

/// Clang's own classes for targets are final and private. This one starts as a copy of AMD's, and
/// passes each question on to the target that should answer it.
class KernelTarget final : public TargetInfo {
public:
  KernelTarget(CompilerInstance &Device, const OptionalGpu &Gpu)
      : TargetInfo(Device.getTarget()), Gpu(Gpu), Amd(&Device.getTarget()),
        Host(Device.getAuxTarget()), Assembler(Gpu ? Amd : Host) {
    if (isNvidia(Gpu)) {
      describeNvidiaGpu(NvidiaOptions, Gpu->Arch);
      Assembler = CreateTargetInfo(Device.getDiagnostics(), NvidiaOptions);
    }
    NoAsmVariants = Assembler->hasNoAsmVariants();
    // A long double has the value of a double, but classes that hold one keep the host's layout.
    LongDoubleWidth = Host->getLongDoubleWidth();
    LongDoubleAlign = Host->getLongDoubleAlign();
  }

  // Macros and builtins.
  void getTargetDefines(const LangOptions &Language, MacroBuilder &Macros) const override {
    if (isAmd(Gpu)) {
      Amd->getTargetDefines(Language, Macros);
      const char *Wave = getTargetOpts().FeatureMap.lookup("wavefrontsize32") ? "32" : "64";
      Macros.defineMacro("__AMDGCN_WAVEFRONT_SIZE", Wave);
      Macros.defineMacro("__AMDGCN_WAVEFRONT_SIZE__", Wave);
      Macros.defineMacro("__SYCL_TARGET_AMD_GPU_" + processorOf(*Gpu).upper() + "__");
    } else if (Gpu) {
      Macros.defineMacro("__NVPTX__");
      Macros.defineMacro("__PTX__");
      Macros.defineMacro("__SYCL_CUDA_ARCH__",
                         processorOf(*Gpu).drop_front(strlen("sm_")).take_while(llvm::isDigit) +
                             "0");
      Macros.defineMacro("__SYCL_TARGET_NVIDIA_GPU_" + processorOf(*Gpu).upper() + "__");
    } else {
      Macros.defineMacro("__SPIR__");
      Macros.defineMacro("__SPIR64__");
    }
  }
  SmallVector<Builtin::InfosShard> getTargetBuiltins() const override {
    return isAmd(Gpu) ? Amd->getTargetBuiltins() : SmallVector<Builtin::InfosShard>();
  }
  std::pair<unsigned, unsigned> hardwareInterferenceSizes() const override {
    return Host->hardwareInterferenceSizes();
  }

  // Inline assembly. The portable pass reads the host's, which kernels then may not reach.
  bool validateAsmConstraint(const char *&Name, ConstraintInfo &Info) const override {
    return Assembler->validateAsmConstraint(Name, Info);
  }
  std::string convertConstraint(const char *&Name) const override {
    return Assembler->convertConstraint(Name);
  }
  std::string_view getClobbers() const override { return ""; }
  ArrayRef<const char *> getGCCRegNames() const override {
    return (*Assembler.*&Registers::getGCCRegNames)();
  }
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override {
    return (*Assembler.*&Registers::getGCCRegAliases)();
  }
  ArrayRef<AddlRegName> getGCCAddlRegNames() const override {
    return (*Assembler.*&Registers::getGCCAddlRegNames)();
  }

  // The conventions of kernel IR.
  uint64_t getPointerWidthV(LangAS Space) const override { return Amd->getPointerWidth(Space); }
  uint64_t getPointerAlignV(LangAS Space) const override { return Amd->getPointerAlign(Space); }
  uint64_t getNullPointerValue(LangAS Space) const override {
    return Amd->getNullPointerValue(Space);
  }
  bool isAddressSpaceSupersetOf(LangAS Outer, LangAS Inner) const override {
    return Amd->isAddressSpaceSupersetOf(Outer, Inner);
  }
  std::optional<LangAS> getConstantAddressSpace() const override {
    return Amd->getConstantAddressSpace();
  }
  unsigned getVtblPtrAddressSpace() const override { return Amd->getVtblPtrAddressSpace(); }
  std::optional<unsigned> getDWARFAddressSpace(unsigned Space) const override {
    return Amd->getDWARFAddressSpace(Space);
  }
  CallingConvCheckResult checkCallingConvention(CallingConv Convention) const override {
    return Amd->checkCallingConvention(Convention);
  }
  BuiltinVaListKind getBuiltinVaListKind() const override { return Amd->getBuiltinVaListKind(); }
  bool useFP16ConversionIntrinsics() const override { return Amd->useFP16ConversionIntrinsics(); }
  bool hasBFloat16Type() const override { return Amd->hasBFloat16Type(); }
  bool hasBitIntType() const override { return Amd->hasBitIntType(); }
  bool hasHIPImageSupport() const override { return Amd->hasHIPImageSupport(); }
  bool initFeatureMap(llvm::StringMap<bool> &Features, DiagnosticsEngine &Engine, StringRef Cpu,
                      const std::vector<std::string> &Changes) const override {
    return Amd->initFeatureMap(Features, Engine, Cpu, Changes);
  }
  bool isValidCPUName(StringRef Name) const override {
    return Amd->isValidCPUName(Name) || Host->isValidCPUName(Name);
  }

private:
  const OptionalGpu Gpu;
  TargetOptions NvidiaOptions;
  IntrusiveRefCntPtr<const TargetInfo> Amd, Host, Assembler;
};

/// Clang offers all the host's builtins, even those that the host pass has only on Windows.
/// Portable code defines functions with their names, as cpuid.h does.
void hideMicrosoftBuiltins(CompilerInstance &Device, const OptionalGpu &Gpu) {
  if (Device.getLangOpts().MicrosoftExt)
    return;
  const IdentifierTable &Names = Device.getPreprocessor().getIdentifierTable();
  for (const Builtin::InfosShard &Shard : Device.getAuxTarget()->getTargetBuiltins())
    for (const Builtin::Info &Each : Shard.Infos) {
      if (Each.Langs != ALL_MS_LANGUAGES)
        continue;
      const auto Found = Names.find(Each.getName(Shard));
      // cpuid.h counts on this one when it sees a GPU's macros.
      if (Found != Names.end() && !(Gpu && Found->first() == "__cpuidex"))
        Found->second->clearBuiltinID();
    }
}

} // namespace

bool createTarget(CompilerInstance &Device, const OptionalGpu &Gpu) {
  if (isAmd(Gpu))
    Device.getTargetOpts().CPU = processorOf(*Gpu);
  if (!Device.createTarget())
    return false;
  Device.setTarget(new KernelTarget(Device, Gpu));
  return true;
}

void adjustBuiltins(CompilerInstance &Device, const OptionalGpu &Gpu) {
  hideMicrosoftBuiltins(Device, Gpu);
  if (isNvidia(Gpu) && Device.hasASTContext())
    declareNvidiaBuiltins(Device.getASTContext(), Gpu->Arch);
}

} // namespace falx::plugin

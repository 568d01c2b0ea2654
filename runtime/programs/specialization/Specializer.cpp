#include "runtime/programs/specialization/Specializer.h"

#include "runtime/trace/Tracer.h"

namespace falx {

/// A program that ends sooner after a kernel has become hot never starts the compiler. Launches
/// made meanwhile show more of which values change.
static constexpr std::chrono::milliseconds BuildDelay{50};

/// The name under which the disk keeps one of a kernel's variants.
static Digest slotName(const KernelCode &General, unsigned Index) {
  return Digest()
      .add(General.Checksum)
      .add(General.Identity->Traits.Symbol)
      .add(std::to_string(Index % KernelVariants::MostKept));
}

/// The work-items that a group of the variant must be able to have.
static std::uint64_t groupItems(const KernelCode &General, const Assumptions &Assumed) {
  std::uint64_t Items = 0;
  for (const auto &[Of, Value] : Assumed)
    if (Of.Kind == format::Input::GroupSize)
      Items = std::max<std::uint64_t>(Items, 1) * Value;
  return Items ? Items : General.MaxGroupSize;
}

/// Whether a launch that was prepared for `General` could run the variant, and with no more memory.
static bool canStandIn(const ImageView &Variant, const KernelCode &General) {
  const std::string &Symbol = General.Identity->Traits.Symbol;
  const std::optional<format::KernelFacts> Facts = findFacts(Variant.Kernels, Symbol);
  return Facts && Variant.Compiler == General.Compiler && Facts->Flags == General.Facts.Flags &&
         findLine(Variant.Globals, Symbol) == General.Globals &&
         Facts->StaticLocalBytes <= General.Facts.StaticLocalBytes &&
         Facts->PrivateBytes <= General.Facts.PrivateBytes;
}

Specializer::Specializer(Loader &Code, Tracer *Trace, Specialization Mode)
    : Code(Code), Trace(Trace), Mode(Mode), Builds(BuildDelay) {}

void Specializer::watch(const KernelCode &General) {
  if (Mode == Specialization::Off || General.Inputs.empty())
    return;
  const auto WhenHot = [this, &General](KernelVariants &Variants) {
    if (Mode == Specialization::Always)
      specialize(General, Variants);
    else
      Builds.post([this, &General, &Variants] { specialize(General, Variants); });
  };
  (void)Watched.get(&General, [&]() -> Result<std::shared_ptr<KernelVariants>> {
    auto Variants = std::make_shared<KernelVariants>(parseInputs(General.Inputs),
                                                     Mode == Specialization::Always, WhenHot);
    recall(General, *Variants);
    General.Variants = Variants.get();
    return Variants;
  });
}

void Specializer::recall(const KernelCode &General, KernelVariants &Variants) {
  for (unsigned Index = 0; Index < KernelVariants::MostKept; ++Index) {
    const SharedImage Kept = Code.builder().recall(slotName(General, Index));
    if (!Kept || !canStandIn(Kept->view(), General))
      return;
    Assumptions Assumed = parseAssumptions(Kept->view().Assumptions);
    const LoadedKernel *Loaded = Assumed.empty() ? nullptr : load(General, Kept, Assumed);
    if (!Loaded)
      return;
    Variants.addRemembered(std::move(Assumed), *Loaded);
  }
}

/// If anything fails, the general code goes on serving, and the kernel is not tried again.
void Specializer::specialize(const KernelCode &General, KernelVariants &Variants) {
  Assumptions Assumed = Variants.steadyInputs();
  if (Assumed.empty())
    return;
  const TraceScope Span(Trace, "build", Trace ? "specialise " + General.Identity->name() : "",
                        Trace ? describe(Assumed) : "");
  const Result<SharedImage> Built = Code.buildVariant(General, Assumed);
  if (Built.failed() || !canStandIn((*Built)->view(), General))
    return;
  // This comes first, so that the next run has it even if this one is about to end.
  Code.builder().remember(slotName(General, Variants.count()), **Built);
  Builds.runUnlessStopped([&] {
    if (const LoadedKernel *Loaded = load(General, *Built, Assumed))
      Variants.add(std::move(Assumed), *Loaded);
  });
}

const LoadedKernel *Specializer::load(const KernelCode &General, const SharedImage &Variant,
                                      const Assumptions &Assumed) {
  const Result<SharedKernel> Loaded = Code.loadVariant(General, Variant);
  if (Loaded.failed() || (*Loaded)->MaxGroupSize < groupItems(General, Assumed))
    return nullptr;
  return Loaded->get();
}

Result<const LoadedKernel *> Specializer::fit(const KernelCode &General,
                                              std::array<std::uint32_t, 3> GroupSize) {
  const Result<SharedKernel> Found =
      Fitted.get({&General, GroupSize}, [&]() -> Result<SharedKernel> {
        Assumptions Assumed;
        for (std::uint32_t Axis = 0; Axis < 3; ++Axis)
          Assumed.push_back({{format::Input::GroupSize, Axis}, GroupSize[Axis]});
        const Result<SharedImage> Built = Code.buildVariant(General, Assumed);
        return Built.failed() ? Built.status() : Code.loadVariant(General, *Built);
      });
  if (Found.failed())
    return Found.status();
  return Found->get();
}

} // namespace falx

#include "runtime/programs/specialization/Specializer.h"

#include "runtime/devices/Device.h"
#include "runtime/programs/specialization/VariantList.h"
#include "runtime/trace/Tracer.h"

#include <algorithm>

namespace falx {

using namespace std::chrono_literals;

/// A program that ends sooner after a kernel has become hot never starts the compiler. Launches
/// made meanwhile show more of which values change.
static constexpr auto BuildDelay = 50ms;
/// A kernel that is not hot may yet have run for long. One that was first launched less than this
/// before the program's end has not.
static constexpr auto ShortestUse = 10ms;
/// How many variants a run may leave for the next to build, and how long that waits for them.
static constexpr std::size_t MostLeftUnbuilt = 16;
static constexpr auto LongestWait = 1s;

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
    : Code(Code), Trace(Trace), Mode(Mode) {}

void Specializer::watch(const KernelCode &General) {
  if (Mode == Specialization::Off || General.Inputs.empty())
    return;
  const auto WhenHot = [this, &General](KernelVariants &Variants) {
    if (Mode == Specialization::Always)
      specialize(General, Variants);
    else
      Builds.post([this, &General, &Variants] { specialize(General, Variants); }, BuildDelay);
  };
  (void)Watched.get(&General, [&]() -> Result<std::shared_ptr<KernelVariants>> {
    auto Variants = std::make_shared<KernelVariants>(
        parseInputs(General.Inputs),
        InputContext{General.Dev->memory().blocks(), General.Dev->facts().compute_units},
        Mode == Specialization::Always, WhenHot);
    recall(General, *Variants);
    General.Variants = Variants.get();
    return Variants;
  });
}

void Specializer::recall(const KernelCode &General, KernelVariants &Variants) {
  const VariantList Wanted(Code.builder().disk(), General);
  for (const Assumptions &Assumed : Wanted.entries()) {
    const auto Add = [&Variants, Assumed](const LoadedKernel &Variant) {
      Variants.addRemembered(Assumed, Variant);
    };
    if (const SharedImage Kept = Code.findVariant(General, Assumed); !Kept)
      Builds.post([this, &General, Assumed, Add] { build(General, Assumed, Add); });
    else if (const LoadedKernel *Loaded = load(General, Kept, Assumed))
      Add(*Loaded);
  }
}

/// If anything fails, the general code goes on serving, and the kernel is not tried again.
void Specializer::specialize(const KernelCode &General, KernelVariants &Variants) {
  if (const Assumptions Assumed = Variants.steadyInputs(); !Assumed.empty())
    build(General, Assumed, [&](const LoadedKernel &Variant) {
      VariantList(Code.builder().disk(), General).add(Assumed);
      Variants.add(Assumed, Variant);
    });
}

void Specializer::build(const KernelCode &General, const Assumptions &Assumed,
                        const std::function<void(const LoadedKernel &)> &Use) {
  const TraceScope Span(Trace, "build", Trace ? "specialise " + General.Identity->name() : "",
                        Trace ? describe(Assumed) : "");
  if (const Result<SharedImage> Built = Code.buildVariant(General, Assumed); !Built.failed())
    Builds.runUnlessStopped([&] {
      if (const LoadedKernel *Loaded = load(General, *Built, Assumed))
        Use(*Loaded);
    });
}

void Specializer::awaitBuilds() { Builds.awaitIdle(LongestWait); }

void Specializer::stop() {
  if (Builds.stop() && Mode == Specialization::WhenHot)
    listUnbuilt();
}

void Specializer::listUnbuilt() {
  std::multimap<std::uint64_t, const KernelCode *, std::greater<>> ByWork;
  const auto Now = std::chrono::steady_clock::now();
  for (const KernelCode *General : Watched.keys()) {
    const auto [Launches, Items, Since] = General->Variants->unserved();
    if (Launches != 0 && (Items >= KernelVariants::HotItems || Now - Since >= ShortestUse))
      ByWork.emplace(Items, General);
  }
  for (std::size_t Listed = 0; const auto &[Items, General] : ByWork) {
    if (++Listed > MostLeftUnbuilt)
      return;
    // A value that differs in every run, such as a seed, would otherwise cost each a compile.
    if (VariantList Wanted(Code.builder().disk(), *General); !Wanted.isFull())
      Wanted.add(General->Variants->steadyInputs());
  }
}

const LoadedKernel *Specializer::load(const KernelCode &General, const SharedImage &Variant,
                                      const Assumptions &Assumed) {
  if (!canStandIn(Variant->view(), General))
    return nullptr;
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

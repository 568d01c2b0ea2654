#include "runtime/programs/specialization/KernelVariants.h"

#include <algorithm>
#include <cassert>

namespace falx {

using format::Input;

KernelVariants::KernelVariants(std::vector<Input> Inputs, bool IsAlwaysHot,
                               std::function<void(KernelVariants &)> WhenHot)
    : IsAlwaysHot(IsAlwaysHot), WhenHot(std::move(WhenHot)) {
  for (const Input &Each : Inputs)
    Histories.push_back({Each});
}

void KernelVariants::History::note(std::uint64_t Value) {
  HasChanged |= Latest && *Latest != Value;
  Latest = Value;
}

const LoadedKernel *KernelVariants::find(const Launch &Work) const {
  const auto Holds = [&](const format::Assumption &Each) {
    return valueOf(Each.Of, Work) == Each.Value;
  };
  for (const Variant &Each : std::span(Variants).first(count()))
    if (std::ranges::all_of(Each.Assumed, Holds))
      return Each.Code;
  return nullptr;
}

const LoadedKernel &KernelVariants::choose(const Launch &Work) {
  const LoadedKernel *Found = find(Work);
  if (!Found && noteUnserved(Work)) {
    WhenHot(*this);
    Found = find(Work);
  }
  return Found ? *Found : *Work.Kernel;
}

bool KernelVariants::noteUnserved(const Launch &Work) {
  const std::lock_guard Lock(Mutex);
  for (History &Each : Histories)
    Each.note(valueOf(Each.Of, Work));
  if (AwaitsBuild || BuildsLeft == 0)
    return false;

  std::uint64_t Size = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Size *= Work.Shape.Extent[Axis] * Work.Shape.GroupSize[Axis];
  Items += std::min(Size, HotItems) + LaunchCost;
  // One launch says nothing of which values are steady.
  AwaitsBuild = IsAlwaysHot || (++Launches > 1 && Items >= HotItems);
  return AwaitsBuild;
}

Assumptions KernelVariants::steadyInputs() const {
  const std::lock_guard Lock(Mutex);
  Assumptions Steady;
  for (const auto &[Of, Latest, HasChanged] : Histories) {
    // To know that a launch is large, or a pointer misaligned, gains nothing.
    const bool IsUseless =
        (Of.Kind == Input::IsSmall || Of.Kind == Input::IsAligned) && Latest == 0;
    if (Latest && !IsUseless && (!HasChanged || Of.Kind == Input::GroupSize))
      Steady.push_back({Of, *Latest});
  }
  return Steady;
}

void KernelVariants::publish(Assumptions Assumed, const LoadedKernel &Code) {
  const unsigned Index = count();
  assert(Index < Variants.size());
  Variants[Index] = {std::move(Assumed), &Code};
  Count.store(Index + 1, std::memory_order_release);
}

void KernelVariants::add(Assumptions Assumed, const LoadedKernel &Code) {
  const std::lock_guard Lock(Mutex);
  assert(AwaitsBuild);
  publish(std::move(Assumed), Code);
  --BuildsLeft;
  Launches = Items = 0;
  AwaitsBuild = false;
}

void KernelVariants::addRemembered(Assumptions Assumed, const LoadedKernel &Code) {
  const std::lock_guard Lock(Mutex);
  for (History &Each : Histories) {
    const auto Found = std::ranges::find(Assumed, Each.Of, &format::Assumption::Of);
    if (Found == Assumed.end())
      Each.HasChanged = true;
    else
      Each.note(Found->Value);
  }
  publish(std::move(Assumed), Code);
}

} // namespace falx

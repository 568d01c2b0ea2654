#include "runtime/programs/specialization/KernelVariants.h"

#include <algorithm>
#include <cassert>

namespace falx {

using format::Input;

KernelVariants::KernelVariants(const std::vector<Input> &Inputs, InputContext Given,
                               bool IsAlwaysHot, std::function<void(KernelVariants &)> WhenHot)
    : Context(std::move(Given)), IsAlwaysHot(IsAlwaysHot), WhenHot(std::move(WhenHot)) {
  for (const Input &Each : Inputs) {
    Histories.push_back({Each});
    if ((Each.Kind == Input::Allocation || Each.Kind == Input::IsOnDevice) &&
        std::ranges::count(Context.PointerOffsets, Each.Offset) == 0)
      Context.PointerOffsets.push_back(Each.Offset);
  }
}

void KernelVariants::History::note(std::uint64_t Value) {
  HasChanged |= Latest && *Latest != Value;
  Latest = Value;
}

const LoadedKernel *KernelVariants::find(const InputValues &Values) const {
  const auto Holds = [&](const format::Assumption &Each) {
    return Values.of(Each.Of) == Each.Value;
  };
  for (const Variant &Each : std::span(Variants).first(Count.load(std::memory_order_acquire)))
    if (std::ranges::all_of(Each.Assumed, Holds))
      return Each.Code;
  return nullptr;
}

const LoadedKernel &KernelVariants::choose(const Launch &Work) {
  const InputValues Values(Work, Context);
  const LoadedKernel *Found = find(Values);
  if (!Found && noteUnserved(Work, Values)) {
    WhenHot(*this);
    Found = find(Values);
  }
  return Found ? *Found : *Work.Kernel;
}

bool KernelVariants::noteUnserved(const Launch &Work, const InputValues &Values) {
  const std::lock_guard Lock(Mutex);
  if (BuildsLeft == 0)
    return false;
  for (History &Each : Histories)
    Each.note(Values.of(Each.Of));

  std::uint64_t Size = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Size *= Work.Shape.Extent[Axis] * Work.Shape.GroupSize[Axis];
  Missed.Items += std::min(Size, HotItems) + LaunchCost;
  if (Missed.Launches++ == 0)
    Missed.Since = std::chrono::steady_clock::now();
  // One launch says nothing of which values are steady.
  const bool IsHot = IsAlwaysHot || (Missed.Launches > 1 && Missed.Items >= HotItems);
  return IsHot && !std::exchange(AwaitsBuild, true);
}

Assumptions KernelVariants::steadyInputs() const {
  const std::lock_guard Lock(Mutex);
  Assumptions Steady;
  for (const auto &[Of, Latest, HasChanged] : Histories) {
    // To know that a launch is large, or a pointer misaligned or unknown, gains nothing.
    const bool IsUseless =
        Latest == 0 && (Of.Kind == Input::IsSmall || Of.Kind == Input::IsAligned ||
                        Of.Kind == Input::Allocation || Of.Kind == Input::IsOnDevice);
    if (Latest && !IsUseless && (!HasChanged || Of.Kind == Input::GroupSize))
      Steady.push_back({Of, *Latest});
  }
  return Steady;
}

KernelVariants::Unserved KernelVariants::unserved() const {
  const std::lock_guard Lock(Mutex);
  return Missed;
}

void KernelVariants::publish(Assumptions Assumed, const LoadedKernel &Code) {
  const unsigned Index = Count.load(std::memory_order_relaxed);
  assert(Index < Variants.size());
  Variants[Index] = {std::move(Assumed), &Code};
  Count.store(Index + 1, std::memory_order_release);
  Missed = {};
}

void KernelVariants::add(Assumptions Assumed, const LoadedKernel &Code) {
  const std::lock_guard Lock(Mutex);
  assert(AwaitsBuild);
  publish(std::move(Assumed), Code);
  --BuildsLeft;
  AwaitsBuild = false;
}

void KernelVariants::addRemembered(Assumptions Assumed, const LoadedKernel &Code) {
  const std::lock_guard Lock(Mutex);
  publish(std::move(Assumed), Code);
}

} // namespace falx

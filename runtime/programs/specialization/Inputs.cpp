#include "runtime/programs/specialization/Inputs.h"

#include "runtime/support/Text.h"

#include <algorithm>
#include <charconv>

namespace falx {

using format::Input;

static bool isKnown(Input Of) {
  if (Of.Kind >= Input::Scalar && Of.Kind <= Input::IsOnDevice)
    return Of.Size <= sizeof(std::uint64_t);
  return Of.Kind <= Input::Fullness && Of.Offset < 3;
}

/// Each entry is the three numbers of an input, and then a value if `HasValues`.
static Assumptions parse(std::string_view Text, bool HasValues) {
  const auto Words = splitList(Text, ' ');
  const std::size_t PerEntry = HasValues ? 4 : 3;
  const auto Read = [&](std::size_t Index, auto &Number) {
    return Index < Words.size() &&
           std::from_chars(Words[Index].begin(), Words[Index].end(), Number).ec == std::errc();
  };
  Assumptions All;
  for (std::size_t At = 0; At < Words.size(); At += PerEntry) {
    auto &[Of, Value] = All.emplace_back();
    if (!Read(At, Of.Kind) || !Read(At + 1, Of.Offset) || !Read(At + 2, Of.Size) ||
        (HasValues && !Read(At + 3, Value)) || !isKnown(Of))
      return {};
  }
  return All;
}

std::vector<Input> parseInputs(std::string_view Text) {
  std::vector<Input> Inputs;
  for (const format::Assumption &Each : parse(Text, /*HasValues=*/false))
    Inputs.push_back(Each.Of);
  return Inputs;
}

Assumptions parseAssumptions(std::string_view Text) { return parse(Text, /*HasValues=*/true); }

std::string spell(const Assumptions &Assumed) {
  std::string Text;
  for (const auto &[Of, Value] : Assumed)
    for (const std::uint64_t Number :
         std::initializer_list<std::uint64_t>{Of.Kind, Of.Offset, Of.Size, Value})
      Text += ' ' + std::to_string(Number);
  return Text;
}

static std::string describe(Input Of, std::uint64_t Value) {
  const std::string Offset = std::to_string(Of.Offset), Equals = " = " + std::to_string(Value);
  switch (Of.Kind) {
  case Input::GroupSize:
    return "group size " + Offset + Equals;
  case Input::Extent:
    return "extent " + Offset + Equals;
  case Input::GlobalOffset:
    return "offset " + Offset + Equals;
  case Input::IsSmall:
    return "32-bit ids";
  case Input::Scalar:
    return "bytes " + Offset + " to " + std::to_string(Of.Offset + Of.Size - 1) + Equals;
  case Input::IsAligned:
    return "aligned pointer at " + Offset;
  case Input::Allocation:
    return "pointer at " + Offset + " into allocation " + std::to_string(Value);
  case Input::Fullness:
    return "fills the device " +
           std::to_string(1 << std::min<std::uint64_t>(Value, format::MostFullness)) + " times";
  default:
    return "device pointer at " + Offset;
  }
}

std::string describe(const Assumptions &Assumed) {
  std::string Text;
  for (const auto &[Of, Value] : Assumed)
    Text += (Text.empty() ? "" : ", ") + describe(Of, Value);
  return Text;
}

std::uint64_t InputValues::fullness() const {
  // A compute unit holds 2,048 work-items, in at most 32 groups.
  constexpr std::uint64_t UnitItems = 2048, SmallestGroup = UnitItems / 32;
  const auto &[Extent, Size] = std::tie(Work.Shape.Extent, Work.Shape.GroupSize);
  const std::uint64_t Group =
      Work.Kind == FALX_KERNEL_RANGE
          ? 1
          : std::max(std::uint64_t{Size[0]} * Size[1] * Size[2], SmallestGroup);
  const std::uint64_t Items = Extent[0] * Extent[1] * Extent[2] * Group;
  unsigned Fullness = 0;
  while (Fullness < format::MostFullness && Items >= Context.ComputeUnits * UnitItems * 2
                                                         << Fullness)
    ++Fullness;
  return Fullness;
}

std::uint64_t InputValues::whereItPoints(Input Wanted) const {
  const auto &Offsets = Context.PointerOffsets;
  const std::size_t Own = std::ranges::find(Offsets, Wanted.Offset) - Offsets.begin();
  if (Own == Offsets.size())
    return 0;
  const BlockMap::Pointer &Asked = Pointers[Own];
  if (Wanted.Kind == Input::IsOnDevice)
    return Asked.Kind == FALX_USM_DEVICE;
  // Nothing is reached through a null pointer, so it shares memory with no other.
  if (!Asked.Address)
    return Own + 1;
  // An allocation is numbered after the first pointer into it, so swapping two changes nothing.
  const auto *First = std::ranges::find(Pointers, Asked.Block, &BlockMap::Pointer::Block);
  return Asked.Block ? First - Pointers.begin() + 1 : 0;
}

} // namespace falx

// Reads the inputs of format/Assumptions.h from an image's text, and their values from a launch.
#pragma once

#include "format/Assumptions.h"
#include "runtime/backends/Backend.h"
#include "runtime/devices/BlockMap.h"
#include "runtime/support/SmallVector.h"

#include <cstring>

namespace falx {

using Assumptions = std::vector<format::Assumption>;

/// These give nothing for text that is damaged, or that a later Falx wrote.
std::vector<format::Input> parseInputs(std::string_view Text);
Assumptions parseAssumptions(std::string_view Text);
/// What parseAssumptions reads.
std::string spell(const Assumptions &Assumed);

/// For the trace, as in "group size 0 = 256, bytes 8 to 11 = 40".
std::string describe(const Assumptions &Assumed);

/// What the values of inputs depend on, besides the launch.
struct InputContext {
  const BlockMap &Blocks;
  std::uint32_t ComputeUnits = 1;
  /// Of the inputs that ask what a pointer points into.
  std::vector<std::uint32_t> PointerOffsets = {};
};

/// The values that inputs have in one launch.
class InputValues {
public:
  InputValues(const Launch &Work, const InputContext &Context) : Work(Work), Context(Context) {
    for (const std::uint32_t Offset : Context.PointerOffsets)
      Pointers.push_back({argumentBytes(Offset, format::AddressBytes)});
    if (!Pointers.empty())
      Context.Blocks.locate({Pointers.begin(), Pointers.size()});
  }

  std::uint64_t of(format::Input Wanted) const {
    switch (Wanted.Kind) {
    case format::Input::GroupSize:
      return Work.Shape.GroupSize[Wanted.Offset];
    case format::Input::Extent:
      return Work.Shape.Extent[Wanted.Offset];
    case format::Input::GlobalOffset:
      return Work.Shape.Offset[Wanted.Offset];
    case format::Input::IsSmall:
      return isSmall();
    case format::Input::Scalar:
      return argumentBytes(Wanted.Offset, Wanted.Size);
    case format::Input::IsAligned:
      return argumentBytes(Wanted.Offset, Wanted.Size) % format::AssumedAlignment == 0;
    case format::Input::Fullness:
      return fullness();
    default:
      return whereItPoints(Wanted);
    }
  }

private:
  bool isSmall() const {
    const format::Grid &Shape = Work.Shape;
    // A range kernel's group size is still 1 here, and a group has at most 2^10 work-items.
    return Shape.Extent[0] <= format::SmallLaunchItems &&
           Shape.Extent[0] * Shape.GroupSize[0] <= format::SmallLaunchItems &&
           std::max(Shape.Extent[1], Shape.Extent[2]) <= format::SmallLaunchExtent;
  }

  std::uint64_t argumentBytes(std::uint32_t Offset, std::uint32_t Size) const {
    std::uint64_t Value = 0;
    if (std::size_t{Offset} + Size > Work.Argument.size())
      return Value;
    // A copy of a fixed size is one instruction.
    const std::byte *Start = Work.Argument.data() + Offset;
    if (Size == 8)
      std::memcpy(&Value, Start, 8);
    else if (Size == 4)
      std::memcpy(&Value, Start, 4);
    else
      std::memcpy(&Value, Start, Size);
    return Value;
  }

  std::uint64_t fullness() const;
  std::uint64_t whereItPoints(format::Input Wanted) const;

  const Launch &Work;
  const InputContext &Context;
  SmallVector<BlockMap::Pointer, 16> Pointers;
};

} // namespace falx

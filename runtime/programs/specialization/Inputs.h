// Reads the inputs of format/Assumptions.h from an image's text, and their values from a launch.
#pragma once

#include "format/Assumptions.h"
#include "runtime/backends/Backend.h"

#include <cstring>

namespace falx {

using Assumptions = std::vector<format::Assumption>;

/// These give nothing for text that is damaged, or that a later Falx wrote.
std::vector<format::Input> parseInputs(std::string_view Text);
Assumptions parseAssumptions(std::string_view Text);

/// For the trace, as in "group size 0 = 256, bytes 8 to 11 = 40".
std::string describe(const Assumptions &Assumed);

inline bool isSmall(const Launch &Work) {
  const format::Grid &Shape = Work.Shape;
  // A range kernel's group size is still 1 here, and a group has at most 2^10 work-items.
  return Shape.Extent[0] <= format::SmallLaunchItems &&
         Shape.Extent[0] * Shape.GroupSize[0] <= format::SmallLaunchItems &&
         std::max(Shape.Extent[1], Shape.Extent[2]) <= format::SmallLaunchExtent;
}

inline std::uint64_t argumentBytes(const Launch &Work, format::Input Of) {
  std::uint64_t Value = 0;
  if (std::size_t{Of.Offset} + Of.Size > Work.Argument.size())
    return Value;
  // A copy of a fixed size is one instruction.
  const std::byte *Start = Work.Argument.data() + Of.Offset;
  if (Of.Size == 8)
    std::memcpy(&Value, Start, 8);
  else if (Of.Size == 4)
    std::memcpy(&Value, Start, 4);
  else
    std::memcpy(&Value, Start, Of.Size);
  return Value;
}

inline std::uint64_t valueOf(format::Input Of, const Launch &Work) {
  switch (Of.Kind) {
  case format::Input::GroupSize:
    return Work.Shape.GroupSize[Of.Offset];
  case format::Input::Extent:
    return Work.Shape.Extent[Of.Offset];
  case format::Input::GlobalOffset:
    return Work.Shape.Offset[Of.Offset];
  case format::Input::IsSmall:
    return isSmall(Work);
  case format::Input::Integer:
    return argumentBytes(Work, Of);
  default:
    return argumentBytes(Work, Of) % format::AssumedAlignment == 0;
  }
}

} // namespace falx

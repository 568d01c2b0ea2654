// What a specialised kernel may assume of its launches. docs/internals/specialisation.md explains.
//
// Images hold these numbers, so an input's kind never changes its value or its meaning.
#pragma once

#include <compare>
#include <cstdint>

namespace falx::format {

/// A property of a launch that the compiler could make use of if it knew its value.
struct Input {
  enum Kinds : std::uint32_t {
    /// These three are fields of Grid, and `Offset` is the axis.
    GroupSize,
    Extent,
    GlobalOffset,
    /// 1 if the launch is within SmallLaunchItems and SmallLaunchExtent, and otherwise 0.
    IsSmall,
    /// The `Size` bytes of the argument at `Offset`, which are at most eight.
    Scalar,
    /// 1 if the pointer at `Offset` of the argument is a multiple of AssumedAlignment.
    IsAligned,
    /// 0 if it is not known what the pointer at `Offset` points into. Otherwise a number that two
    /// pointers share only if they point into one allocation.
    Allocation,
    /// 1 if the pointer at `Offset` points into the memory of the device that runs the kernel.
    IsOnDevice,
    /// The base-2 logarithm of how many times over the launch fills the device, from 0 to
    /// MostFullness.
    Fullness,
  };

  std::uint32_t Kind = 0;
  std::uint32_t Offset = 0;
  std::uint32_t Size = 0;

  friend auto operator<=>(const Input &, const Input &) = default;
};

struct Assumption {
  Input Of;
  std::uint64_t Value = 0;

  friend bool operator==(const Assumption &, const Assumption &) = default;
};

/// A kernel lists no more inputs than this, besides those on where its pointers point.
inline constexpr unsigned MaxInputs = 64;

/// A small launch has at most this many work-items along axis 0, and at most this Grid::Extent
/// along the others. Every back end makes it one call, so Grid::First is zero.
inline constexpr std::uint64_t SmallLaunchItems = 1 << 30;
inline constexpr std::uint64_t SmallLaunchExtent = 65535;

inline constexpr unsigned MostFullness = 5;

/// The widest load of a GPU.
inline constexpr unsigned AssumedAlignment = 16;

} // namespace falx::format

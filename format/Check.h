// How a CPU kernel built with --falx-check calls the runtime. Stored images depend on all of this.
#pragma once

#include <cstdint>

namespace falx::format {

/// The KernelFlag of such a kernel.
inline constexpr std::uint32_t Checked = 8;

/// Flags that describe an operation on memory. One with none of them is a plain read.
enum AccessFlag : std::uint32_t { Writes = 1, IsAtomic = 2, Acquires = 4, Releases = 8 };

/// Where a work-item stops running.
enum class Stop : std::uint32_t { SubGroupMeeting, GroupMeeting, End, FailedAssertion };

/// Stands for the size of an object that only the runtime can find.
inline constexpr std::uint64_t UnknownSize = UINT64_MAX;

/// The kernel runs one work-item at a time, and tells these functions of each step beforehand.
/// `Place` is its source position, a line for each call that leads there, the innermost first.
struct Checker {
  /// A work-item starts or resumes. Its global id is by axis, without the offset.
  void (*Enter)(Checker *, std::uint32_t Dimensions, std::uint64_t X, std::uint64_t Y,
                std::uint64_t Z);
  /// `Address` was computed from `Base`, which is the start of an object if `Size` is known.
  void (*Access)(Checker *, const char *Place, std::uint32_t Flags, std::uintptr_t Address,
                 std::uint64_t Bytes, std::uintptr_t Base, std::uint64_t Size);
  /// The next access came from this index of an accessor.
  void (*Subscript)(Checker *, const char *Place, std::uint64_t Index, std::uint64_t Extent,
                    std::uint32_t Dimension);
  /// A fence, or an atomic operation that acquires or releases.
  void (*Order)(Checker *, std::uint32_t Flags);
  /// nd-range kernels only. Each barrier and group function has a `Place` at an address of its own.
  void (*Arrive)(Checker *, const char *Place, Stop At);
  /// The work-item now stands in for this one of the user's, or with no dimensions for itself.
  void (*Rename)(Checker *, std::uint32_t Dimensions, std::uint64_t X, std::uint64_t Y,
                 std::uint64_t Z);
};

/// The argument of a kernel with that flag is followed by a pointer to its Checker.
constexpr std::uint32_t checkerOffset(std::uint32_t ArgumentBytes) {
  return (ArgumentBytes + 7) / 8 * 8;
}

} // namespace falx::format

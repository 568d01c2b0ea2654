// Words the faults that the checked mode finds. Each report ends the program.
#pragma once

#include "format/Launch.h"
#include "runtime/backends/cpu/check/Group.h"
#include "runtime/backends/cpu/check/Heap.h"

#include <string>

namespace falx::cpu::check {

/// The running work-item, in its launch.
struct WorkItem {
  const format::Grid &Shape;
  falx_kernel_kind Kind;
  unsigned Dimensions = 1;
  /// By axis, without the offset.
  std::array<std::uint64_t, 3> Id{};
  /// The work-item of a reduction or a hierarchical kernel that it stands in for, if any.
  unsigned LogicalDimensions = 0;
  std::array<std::uint64_t, 3> LogicalId{};
};

struct Access {
  const char *Place;
  std::uint32_t Flags;
  std::uintptr_t Address;
  std::uint64_t Bytes;
};

/// `What` is such as "private memory".
[[noreturn]] void reportOutside(const WorkItem &Who, const Access &Did, Span Object,
                                const char *What);
/// The access is outside the allocation, or that has been freed.
[[noreturn]] void reportMisuse(const WorkItem &Who, const Access &Did, const Allocation &Object);
[[noreturn]] void reportForeign(const WorkItem &Who, const Access &Did, std::uintptr_t Base);
[[noreturn]] void reportSubscript(const WorkItem &Who, const char *Place, std::uint64_t Index,
                                  std::uint64_t Extent, unsigned Dimension);
[[noreturn]] void reportDivergence(const WorkItem &Who, const Group::Arrival &Own,
                                   const Group::Arrival &Other);
[[noreturn]] void reportRace(const WorkItem &Who, const Group::Touch &Own,
                             const Group::Touch &Other);

} // namespace falx::cpu::check

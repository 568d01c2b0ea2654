// Finds divergent barriers and races on local memory among the work-items of a work-group.
#pragma once

#include "format/Check.h"

#include <array>
#include <optional>
#include <vector>

namespace falx::cpu::check {

/// Something that a work-item did. Items are numbered by linear local id.
struct Step {
  const char *Place = nullptr;
  unsigned Item = 0;
};

/// Follows the work-groups that one thread runs, one after another.
class Group {
public:
  struct Arrival : Step {
    format::Stop At = format::Stop::End;
  };
  struct Touch : Step {
    std::uint32_t Flags = 0;
  };

  Group(unsigned Items, unsigned SubGroupSize, std::size_t LocalBytes);

  /// Returns the arrival of a work-item that should have stopped at the same place, and did not.
  std::optional<Arrival> arrive(const Arrival &Now);
  /// Returns an earlier access to these bytes of local memory that races with this one.
  std::optional<Touch> touch(const Touch &Now, std::size_t Offset, std::size_t Bytes);
  void order(unsigned Item, std::uint32_t Flags);

private:
  struct Team {
    unsigned Size = 0, Arrived = 0;
    Arrival First;
    /// When all its work-items last met.
    std::uint64_t MetAt = 0;
  };
  struct Record {
    const char *Place;
    std::uint64_t Time : 48, Item : 16;
  };
  struct Fences {
    std::uint64_t AcquiredAt = 0, ReleasedAt = 0;
  };

  std::optional<Arrival> join(Team &Members, const Arrival &Now);
  bool happensBefore(const Record &Earlier, unsigned Item) const;
  void refineShadow();

  const unsigned SubGroupShift;
  std::uint64_t Clock = 1;
  /// Once a work-item has failed an assertion, that is the fault to report.
  bool HasFailed = false;
  Team Whole;
  std::vector<Team> SubGroups;
  std::vector<Fences> ByItem;
  /// A cell of the shadow stands for 2^CellShift bytes: as many as no access has yet divided.
  unsigned CellShift = 3;
  /// For each cell, one access of each kind, indexed by the flags Writes and IsAtomic.
  std::vector<std::array<Record, 4>> Shadow;
};

} // namespace falx::cpu::check

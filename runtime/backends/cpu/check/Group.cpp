#include "runtime/backends/cpu/check/Group.h"

#include <algorithm>
#include <bit>
#include <span>

namespace falx::cpu::check {

using format::Stop;

Group::Group(unsigned Items, unsigned SubGroupSize, std::size_t LocalBytes)
    : SubGroupShift(std::countr_zero(SubGroupSize)), Whole{Items, 0, {}, Clock}, ByItem(Items),
      Shadow((LocalBytes >> CellShift) + 1) {
  for (unsigned First = 0; First < Items; First += SubGroupSize)
    SubGroups.emplace_back().Size = std::min(SubGroupSize, Items - First);
}

std::optional<Group::Arrival> Group::join(Team &Members, const Arrival &Now) {
  if (Members.Arrived == 0)
    Members.First = Now;
  if (Now.At != Members.First.At || (Now.At != Stop::End && Now.Place != Members.First.Place))
    return Members.First;
  if (++Members.Arrived == Members.Size) {
    Members.Arrived = 0;
    Members.MetAt = ++Clock;
  }
  return std::nullopt;
}

std::optional<Group::Arrival> Group::arrive(const Arrival &Now) {
  HasFailed |= Now.At == Stop::FailedAssertion;
  if (HasFailed)
    return std::nullopt;
  // Wherever the work-group meets, so does each sub-group. The end is a meeting too.
  const std::optional<Arrival> Astray = join(SubGroups[Now.Item >> SubGroupShift], Now);
  return Astray || Now.At == Stop::SubGroupMeeting ? Astray : join(Whole, Now);
}

void Group::order(unsigned Item, std::uint32_t Flags) {
  ++Clock;
  if (Flags & format::Acquires)
    ByItem[Item].AcquiredAt = Clock;
  if (Flags & format::Releases)
    ByItem[Item].ReleasedAt = Clock;
}

/// Any release is taken to pair with any acquire, which may hide a race but never invents one.
bool Group::happensBefore(const Record &Earlier, unsigned Item) const {
  const std::uint64_t Time = Earlier.Time;
  if (Time < Whole.MetAt || Earlier.Item == Item)
    return true;
  const unsigned SubGroup = Item >> SubGroupShift;
  return (unsigned(Earlier.Item) >> SubGroupShift == SubGroup &&
          Time < SubGroups[SubGroup].MetAt) ||
         (Time < ByItem[Earlier.Item].ReleasedAt && Time < ByItem[Item].AcquiredAt);
}

void Group::refineShadow() {
  --CellShift;
  Shadow.resize(2 * Shadow.size());
  for (std::size_t Cell = Shadow.size() - 1; Cell != 0; --Cell)
    Shadow[Cell] = Shadow[Cell / 2];
}

std::optional<Group::Touch> Group::touch(const Touch &Now, std::size_t Offset, std::size_t Bytes) {
  if (HasFailed)
    return std::nullopt;
  while ((Offset | Bytes) % (1U << CellShift) != 0)
    refineShadow();
  for (std::array<Record, 4> &Cell :
       std::span(Shadow).subspan(Offset >> CellShift, Bytes >> CellShift)) {
    for (std::uint32_t Flags = 0; Flags < Cell.size(); ++Flags) {
      const bool Conflicts =
          ((Flags | Now.Flags) & format::Writes) && !(Flags & Now.Flags & format::IsAtomic);
      if (Conflicts && !happensBefore(Cell[Flags], Now.Item))
        return Touch{{Cell[Flags].Place, unsigned(Cell[Flags].Item)}, Flags};
    }
    // Work-items run in the order of their ids. So of two unordered accesses, whatever later
    // races with the second also races with the first, and one record is enough.
    if (happensBefore(Cell[Now.Flags], Now.Item))
      Cell[Now.Flags] = {Now.Place, Clock, Now.Item};
  }
  return std::nullopt;
}

} // namespace falx::cpu::check

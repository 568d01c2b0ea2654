#include "runtime/backends/cpu/check/Report.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace falx::cpu::check {
namespace {

using std::to_string;

std::string name(const WorkItem &Who) {
  if (Who.LogicalDimensions != 0)
    return name({Who.Shape, FALX_KERNEL_RANGE, Who.LogicalDimensions, Who.LogicalId});
  if (Who.Kind == FALX_KERNEL_SINGLE_TASK)
    return "the single task";
  std::string Id, Group;
  for (unsigned Axis = Who.Dimensions; Axis-- > 0;) {
    Id += to_string(Who.Id[Axis] + Who.Shape.Offset[Axis]) + (Axis ? ", " : ")");
    if (Who.Kind == FALX_KERNEL_ND_RANGE)
      Group += to_string(Who.Id[Axis] / Who.Shape.GroupSize[Axis]) + (Axis ? ", " : ")");
  }
  return "work-item (" + Id + (Group.empty() ? "" : " of group (" + Group);
}

/// Another work-item of the same group.
std::string name(WorkItem Who, unsigned Linear) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const std::uint32_t Size = Who.Shape.GroupSize[Axis];
    Who.Id[Axis] = Who.Id[Axis] / Size * Size + Linear % Size;
    Linear /= Size;
  }
  return name(Who);
}

/// A line of the report, followed by its place.
std::string event(const std::string &Text, std::string_view Place) {
  std::string Lines = "  " + Text + "\n    in ";
  for (const char Letter : Place)
    Lines += Letter == '\n' ? "\n    called from " : std::string(1, Letter);
  return Lines + '\n';
}

std::string bytes(std::uint64_t Count) {
  return to_string(Count) + (Count == 1 ? " byte" : " bytes");
}

std::string verb(std::uint32_t Flags) {
  return std::string(Flags & format::IsAtomic ? " atomically" : "") +
         (Flags & format::Writes ? " writes " : " reads ");
}

std::string event(const WorkItem &Who, const Access &Did, const std::string &Target) {
  return event(name(Who) + verb(Did.Flags) + bytes(Did.Bytes) + " at " + Target, Did.Place);
}

std::string within(Span Object, const Access &Did, const std::string &What) {
  return "offset " + to_string(std::int64_t(Did.Address - Object.Start)) + " in " +
         bytes(Object.Bytes) + " of " + What;
}

[[noreturn]] void fail(const char *Fault, const std::string &Events, const char *Remedy) {
  // Other threads that find a fault wait here for the end.
  static std::mutex Reporting;
  Reporting.lock();
  std::fflush(stdout);
  std::fprintf(stderr, "falx-check: %s\n%s  %s\n", Fault, Events.c_str(), Remedy);
  std::abort();
}

constexpr const char *OutOfBounds = "out-of-bounds access";
constexpr const char *CheckTheIndex = "Guard the access, or make the array larger.";

} // namespace

void reportOutside(const WorkItem &Who, const Access &Did, Span Object, const char *What) {
  fail(OutOfBounds, event(Who, Did, within(Object, Did, What)), CheckTheIndex);
}

void reportMisuse(const WorkItem &Who, const Access &Did, const Allocation &Object) {
  const char *What = Object.Kind == FALX_USM_HOST     ? "host USM"
                     : Object.Kind == FALX_USM_SHARED ? "shared USM"
                                                      : "device memory";
  if (!Object.IsFreed)
    reportOutside(Who, Did, Object, What);
  fail("use after free", event(Who, Did, within(Object, Did, std::string("freed ") + What)),
       "Free memory, or destroy its buffer, only after the last kernel that uses it.");
}

void reportForeign(const WorkItem &Who, const Access &Did, std::uintptr_t Base) {
  char Address[32];
  std::snprintf(Address, sizeof Address, "address 0x%zx", Did.Address);
  if (Base < 4096)
    fail("null pointer in a kernel", event(Who, Did, Address),
         "Check that the allocation succeeded, and that the accessor has a buffer.");
  fail("host pointer in a kernel", event(Who, Did, Address),
       "A GPU cannot reach this memory. Allocate it with sycl::malloc_shared, malloc_host or "
       "malloc_device, or use a buffer.");
}

void reportSubscript(const WorkItem &Who, const char *Place, std::uint64_t Index,
                     std::uint64_t Extent, unsigned Dimension) {
  fail(OutOfBounds,
       event(name(Who) + " uses index " + to_string(std::int64_t(Index)) + " in dimension " +
                 to_string(Dimension) + " of an accessor whose range there is " + to_string(Extent),
             Place),
       CheckTheIndex);
}

void reportDivergence(const WorkItem &Who, const Group::Arrival &Own, const Group::Arrival &Other) {
  const auto Describe = [&](const Group::Arrival &Each) {
    if (Each.At == format::Stop::End)
      return "  " + name(Who, Each.Item) + " ends without reaching it\n";
    const char *Team = Each.At == format::Stop::GroupMeeting ? "work-group" : "sub-group";
    return event(name(Who, Each.Item) + " waits for its " + Team, Each.Place);
  };
  fail("divergent barrier",
       Other.At == format::Stop::End ? Describe(Own) + Describe(Other)
                                     : Describe(Other) + Describe(Own),
       "Every work-item of a group must reach the same barriers and group functions.");
}

void reportRace(const WorkItem &Who, const Group::Touch &Own, const Group::Touch &Other) {
  fail("race on local memory",
       event(name(Who) + verb(Own.Flags) + "local memory", Own.Place) +
           event(name(Who, Other.Item) + verb(Other.Flags) + "the same bytes", Other.Place),
       "Put a group_barrier between the two, or make both atomic.");
}

} // namespace falx::cpu::check

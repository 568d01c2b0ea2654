// Recorded commands that the scheduler takes as one.
#pragma once

#include "runtime/graphs/RecordedCommand.h"

#include <map>

namespace falx {

/// Its commands have one route, which is not Submitted. Its replays must follow one another, and
/// all be complete before it is destroyed.
class Batch {
public:
  Batch(Queue &Planner, RecordedCommands Given);
  Batch(const Batch &) = delete;
  ~Batch() { dropPlan(); }

  /// Builds the native graph now, unless that needs the addresses of buffers.
  Status prepare() { return Requirements.empty() ? plan({}) : Status::ok(); }
  Status submitTo(Queue &Source, std::span<falx_event *const> After, falx_event **Handle);

private:
  class Replay;
  /// One for each of Requirements.
  using Addresses = std::vector<std::byte *>;

  Status plan(const Addresses &Wanted);
  Status capture();
  Status addJobs(Stream &Lane);
  Status addTo(Stream &Lane, const Addresses &Wanted);
  void dropPlan();

  const Ref<Queue> Planner;
  const RecordedCommands Commands;
  /// One for all the accessors that need the same of a buffer, and the index of each accessor's.
  std::vector<falx_requirement> Requirements;
  std::map<const falx_access *, std::size_t> RequirementOf;

  /// A buffer never moves on a GPU, so a native graph is built once.
  std::optional<Addresses> PlannedFor;
  std::vector<Work> Jobs;
  GraphId Native{};
  /// Kept if the native graph uses its scratch memory.
  std::unique_ptr<Stream> Capturer;
};

} // namespace falx

// Recorded commands that the scheduler takes as one.
#pragma once

#include "runtime/graphs/Topology.h"

namespace falx {

/// Its first node's route, which is not Submitted, is that of all that do more than order. Its
/// replays must follow one another, and all be complete before it is destroyed.
class Batch {
public:
  /// Takes the nodes from `First` to before `End`. Earlier ones are complete when it starts.
  Batch(Queue &Planner, const Nodes &All, std::size_t First, std::size_t End);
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
  Status addBranches(Stream &Lane);
  bool isChain() const;
  Status addTo(Stream &Lane, const Addresses &Wanted);
  void dropPlan();

  const Ref<Queue> Planner;
  Nodes Own;
  /// One for all the accessors that need the same of a buffer, and the index of each accessor's.
  std::vector<falx_requirement> Requirements;
  std::map<const falx_access *, std::size_t> RequirementOf;

  /// A buffer never moves on a GPU, so a native graph is built once.
  std::optional<Addresses> PlannedFor;
  /// One for each node.
  std::vector<Work> Jobs;
  GraphId Native{};
  /// Kept if the native graph uses its scratch memory.
  std::unique_ptr<Stream> Capturer;
};

} // namespace falx

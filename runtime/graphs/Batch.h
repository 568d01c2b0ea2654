// Recorded commands that the scheduler takes as one.
#pragma once

#include "runtime/graphs/Topology.h"

namespace falx {

/// A run of nodes that all go straight to a stream, or all into one native graph. Nodes that only
/// order others fit either way, and are never the first.
///
/// The caller makes each replay follow the one before, and keeps the batch until all are complete.
class Batch {
public:
  /// Takes the nodes from `First` to before `End`. Earlier ones are complete when it starts.
  Batch(const GraphTarget &Target, const Nodes &All, std::size_t First, std::size_t End);
  Batch(const Batch &) = delete;
  ~Batch() { dropPlan(); }

  /// Builds the native graph now, unless that needs the addresses of buffers.
  Status prepare() { return Requirements.empty() ? plan({}) : Status::ok(); }
  Status submitTo(const Submitter &TheSubmitter, Queue &Q, std::span<falx_event *const> After,
                  falx_event **Handle);

private:
  class Replay;
  /// One for each of Requirements.
  using Addresses = std::vector<std::byte *>;

  Status plan(const Addresses &Wanted);
  Status capture();
  Status addJobs(Stream &To);
  Status addBranches(Stream &To);
  bool isChain() const;
  Status addTo(Stream &To, const Addresses &Wanted);
  void dropPlan();

  const GraphTarget Target;
  Nodes Own;
  /// Accessors that need the same of the same buffer share one requirement.
  std::vector<falx_requirement> Requirements;
  /// For each accessor, the index of its requirement.
  std::map<const falx_access *, std::size_t> RequirementOf;

  /// The addresses that `Jobs` hold. A buffer never moves on a GPU, so a native graph is built
  /// once.
  std::optional<Addresses> PlannedFor;
  /// One for each node.
  std::vector<Work> Jobs;
  GraphId Native{};
  /// The stream of the capture. The native graph may use its scratch memory.
  std::unique_ptr<Stream> Capturer;
};

} // namespace falx

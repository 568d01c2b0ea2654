// A finalized graph.
#pragma once

#include "runtime/graphs/Batch.h"

#include <list>

struct falx_executable : falx::Counted {};

namespace falx {

/// It cuts the nodes into pieces, each a batch or a single command, which run one after another.
class Executable final : public falx_executable {
public:
  Executable(const GraphTarget &Target, bool IsUpdatable)
      : IsUpdatable(IsUpdatable), Target(Target) {}

  /// Replays from now on run these. After a failure they run what they did before.
  Status assign(Nodes All);
  Nodes nodes();
  /// Submits one replay, behind the dependencies of `Given` and behind the last replay.
  Status replay(Queue &Q, const falx_command &Given, falx_event **Handle);

  const bool IsUpdatable;
  const GraphTarget Target;

private:
  struct Plan {
    Nodes All;
    std::list<Batch> Batches;
    /// What the scheduler receives, in order.
    std::vector<std::variant<Batch *, RecordedCommand *>> Pieces;
  };

  ~Executable() override { retire(std::move(Current), std::move(Last)); }
  void retire(std::unique_ptr<Plan> Old, Ref<Command> LastUser);

  /// Held for a whole submission, so that replays do not interleave. It guards the rest.
  std::mutex Mutex;
  std::unique_ptr<Plan> Current;
  Ref<Command> Last;
};

inline Executable &unwrap(falx_executable *Handle) { return *static_cast<Executable *>(Handle); }

} // namespace falx

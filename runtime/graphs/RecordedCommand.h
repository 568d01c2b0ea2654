// A command that is kept, to run any number of times.
#pragma once

#include "runtime/graphs/GraphTarget.h"
#include "runtime/programs/Constants.h"

#include <falx/graph.h>
#include <falx/native.h>

#include <functional>

namespace falx {

falx_node_type nodeTypeOf(const falx_command &Given);

/// It owns all that the falx_command borrowed, and does not change once it is checked.
class RecordedCommand final : public Counted {
public:
  /// How a replay carries the command out.
  enum class Route {
    /// Inside a native graph.
    Captured,
    /// Straight onto the stream, along with its neighbours.
    Streamed,
    /// Through the scheduler, as it needs the host.
    Submitted
  };

  /// Leaves out the dependencies. Of a graph's replay it keeps only the requirements.
  explicit RecordedCommand(const falx_command &Given);

  /// Refuses what a submission would, loads the kernel and chooses the route.
  Status check(const GraphTarget &Target);

  Route route() const { return Way; }
  bool onlyOrders() const { return isOrdering(Kind) && Requirements.empty(); }
  std::span<const falx_requirement> requirements() const { return Requirements; }
  /// These two are for people to read. Each is empty where it does not apply.
  std::string kernelName() const;
  std::string sizes() const;

  /// The work of a command that is not Submitted, with its accessors' memory at these addresses.
  Result<Work> plan(const GraphTarget &Target,
                    const std::function<std::byte *(const falx_access *)> &AddressOf) const;
  /// The caller keeps this object until the command is complete.
  Status submitTo(const Submitter &TheSubmitter, Queue &Q, std::span<falx_event *const> After,
                  falx_event **Handle) const;

private:
  union Details {
    falx_launch_command Launch;
    falx_memory_command Memory;
    falx_rows_command Rows;
    falx_task_command Task;
    falx_native_command Native;
  };

  /// A falx_command with an argument of its own, since the runtime writes to that.
  struct Instance {
    explicit Instance(const RecordedCommand &Original);
    Instance(const Instance &) = delete;

    Details Own;
    std::vector<std::byte> Argument;
    falx_command Given{};
  };

  static bool isOrdering(falx_command_kind Kind) {
    return Kind == FALX_COMMAND_NONE || Kind == FALX_COMMAND_BARRIER;
  }
  bool hasMemoryDetails() const {
    return Kind >= FALX_COMMAND_COPY && Kind <= FALX_COMMAND_UPDATE_HOST;
  }
  bool hasRowDetails() const {
    return Kind == FALX_COMMAND_COPY_ROWS || Kind == FALX_COMMAND_FILL_ROWS;
  }
  void keepKernel(const falx_launch_command &Given);

  const falx_command_kind Kind;
  const Owned State;
  const std::vector<falx_requirement> Requirements;
  Details Kept{};
  Route Way = Route::Submitted;

  /// The accessors and the bundle.
  std::vector<Ref<Counted>> Held;
  /// A kernel's argument, or a fill's pattern.
  std::vector<std::byte> Bytes;
  Constants Values;
  std::vector<falx_constant> ValueList;
};

} // namespace falx

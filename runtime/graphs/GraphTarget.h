// What a graph is made for.
#pragma once

#include "runtime/submit/Submitter.h"

namespace falx {

/// The context and device of a graph, and the way in for its commands.
struct GraphTarget {
  const Submitter &TheSubmitter;
  const Ref<Context> Ctx;
  Device &Dev;

  /// Fails unless these are the graph's own. `Action` starts the message.
  Status check(const Context &OtherContext, const Device &OtherDevice, const char *Action) const {
    if (Ctx == &OtherContext && &Dev == &OtherDevice)
      return Status::ok();
    return {FALX_ERRC_INVALID, std::string(Action) + ": the graph was made for another " +
                                   (&Dev == &OtherDevice ? "context" : "device") +
                                   ". Make a graph for each device and context."};
  }
};

} // namespace falx

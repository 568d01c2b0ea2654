// Reads the commands that the headers of any release hand over.
#pragma once

#include "runtime/support/Status.h"

#include <falx/queue.h>

#include <functional>

namespace falx {

/// Whether the command has the form of this release, which is all that the layers below know.
inline bool hasCurrentForm(const falx_command &Given) {
  if (Given.struct_size != sizeof Given)
    return false;
  if (Given.kind != FALX_COMMAND_LAUNCH)
    return Given.kind != FALX_COMMAND_KERNEL && Given.kind != FALX_COMMAND_COPY_ROWS &&
           Given.kind != FALX_COMMAND_FILL_ROWS;
  const auto &Launch = *static_cast<const falx_launch_command *>(Given.details);
  return Launch.struct_size == sizeof Launch && Launch.flags == 0;
}

/// Calls `Take` with the command in that form, or else refuses the command.
Status withCurrentForm(const falx_command &Given,
                       const std::function<Status(const falx_command &)> &Take);

/// Fails a command that no part of the runtime has taken over, and destroys what it owns.
Status refuse(const falx_command &Given, Status Cause);

} // namespace falx

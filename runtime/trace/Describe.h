// The words that a trace has for a command.
#pragma once

#include "runtime/scheduler/Command.h"
#include "runtime/trace/Timeline.h"

namespace falx::trace {

/// The category, name and details of a command that still has its work. A kernel gets its sizes
/// alone, since the tracer knows its name.
Span describe(const Command &Subject);

/// "hip:0 AMD Instinct MI300X"
std::string describe(const Device &Where);

} // namespace falx::trace

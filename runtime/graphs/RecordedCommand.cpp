#include "runtime/graphs/RecordedCommand.h"

#include "runtime/interop/NativeCommands.h"
#include "runtime/programs/Bundle.h"
#include "runtime/support/Text.h"

#include <algorithm>

namespace falx {

static std::vector<std::byte> copyBytes(const void *Start, std::size_t Size) {
  const auto *First = static_cast<const std::byte *>(Start);
  return {First, First + Size};
}

falx_node_type nodeTypeOf(const falx_command &Given) {
  switch (Given.kind) {
  case FALX_COMMAND_LAUNCH:
    return FALX_NODE_KERNEL;
  case FALX_COMMAND_COPY:
  case FALX_COMMAND_COPY_ROWS:
  case FALX_COMMAND_UPDATE_HOST:
    return FALX_NODE_MEMCPY;
  case FALX_COMMAND_FILL: {
    const auto &Fill = *static_cast<const falx_memory_command *>(Given.details);
    return Fill.pattern_size == 1 && !Fill.destination.access ? FALX_NODE_MEMSET : FALX_NODE_FILL;
  }
  case FALX_COMMAND_FILL_ROWS:
    return static_cast<const falx_rows_command *>(Given.details)->pattern_size == 1
               ? FALX_NODE_MEMSET
               : FALX_NODE_FILL;
  case FALX_COMMAND_PREFETCH:
    return FALX_NODE_PREFETCH;
  case FALX_COMMAND_ADVISE:
    return FALX_NODE_ADVISE;
  case FALX_COMMAND_HOST_TASK:
  case FALX_COMMAND_NATIVE_TASK:
    return FALX_NODE_HOST_TASK;
  case FALX_COMMAND_BARRIER:
    return FALX_NODE_BARRIER;
  case FALX_COMMAND_NATIVE:
    return FALX_NODE_NATIVE_COMMAND;
  case FALX_COMMAND_GRAPH:
    return FALX_NODE_SUBGRAPH;
  default:
    return FALX_NODE_EMPTY;
  }
}

RecordedCommand::RecordedCommand(const falx_command &Given)
    : Kind(Given.kind == FALX_COMMAND_GRAPH ? FALX_COMMAND_NONE : Given.kind),
      State(Given.kind == FALX_COMMAND_GRAPH ? falx_owned{} : Given.owned),
      Requirements(Given.requirements, Given.requirements + Given.requirement_count) {
  for (const falx_requirement &Each : Requirements)
    Held.emplace_back(Each.access);
  if (Kind == FALX_COMMAND_LAUNCH) {
    keepKernel(*static_cast<const falx_launch_command *>(Given.details));
  } else if (Kind == FALX_COMMAND_HOST_TASK) {
    Kept.Task = *static_cast<const falx_task_command *>(Given.details);
  } else if (isNativeCommand(Kind)) {
    Kept.Native = *static_cast<const falx_native_command *>(Given.details);
  } else if (hasMemoryDetails()) {
    Kept.Memory = *static_cast<const falx_memory_command *>(Given.details);
    Bytes = copyBytes(Kept.Memory.pattern, Kept.Memory.pattern_size);
    Kept.Memory.pattern = Bytes.data();
  } else if (hasRowDetails()) {
    Kept.Rows = *static_cast<const falx_rows_command *>(Given.details);
    Bytes = copyBytes(Kept.Rows.pattern, Kept.Rows.pattern_size);
    Kept.Rows.pattern = Bytes.data();
  }
}

void RecordedCommand::keepKernel(const falx_launch_command &Launch) {
  const falx_kernel_command &Given = Launch.kernel;
  Bytes = copyBytes(Given.argument, Given.record->argument_size);
  if (Given.bundle)
    Held.emplace_back(&unwrap(Given.bundle));
  Values = copyOf({Given.constants, Given.constant_count});
  for (const auto &[Name, Value] : Values)
    ValueList.push_back({Name.c_str(), Value.data(), Value.size()});
  Kept.Launch = Launch;
  Kept.Launch.kernel.constants = ValueList.data();
  Kept.Launch.kernel.constant_count = ValueList.size();
}

std::string RecordedCommand::kernelName() const {
  return Kind == FALX_COMMAND_LAUNCH ? readableName(Kept.Launch.kernel.record->name) : "";
}

std::string RecordedCommand::sizes() const {
  if (hasMemoryDetails())
    return std::to_string(Kept.Memory.size) + " bytes";
  if (hasRowDetails())
    return std::to_string(Kept.Rows.rows) + " rows of " + std::to_string(Kept.Rows.row_size) +
           " bytes";
  if (Kind != FALX_COMMAND_LAUNCH)
    return {};
  const falx_kernel_command &Kernel = Kept.Launch.kernel;
  std::string Text;
  for (unsigned Axis = std::clamp<unsigned>(Kernel.record->dimensions, 1, 3); Axis-- != 0;)
    Text += std::to_string(Kernel.global_size[Axis]) + (Axis != 0 ? " x " : " work-items");
  return Text;
}

RecordedCommand::Instance::Instance(const RecordedCommand &Original) : Own(Original.Kept) {
  if (Original.Kind == FALX_COMMAND_LAUNCH) {
    Argument = Original.Bytes;
    Own.Launch.kernel.argument = Argument.data();
  }
  Given.kind = Original.Kind;
  Given.requirements = Original.Requirements.data();
  Given.requirement_count = Original.Requirements.size();
  Given.owned.state = Original.State.state();
  Given.details = &Own;
}

Status RecordedCommand::check(const GraphTarget &Target) {
  if (isNativeCommand(Kind))
    return Status::ok();
  const Instance Trial(*this);
  Request Wanted(Target.TheSubmitter.lookups(), *Target.Ctx, Target.Dev, Trial.Given);
  Work Job;
  if (Status Prepared = Wanted.prepare(Job); Prepared.failed())
    return Prepared;
  // A buffer's host memory can move, which a native graph could not follow.
  const bool UsesHost = std::ranges::any_of(
      Requirements, [](const falx_requirement &Each) { return Each.flags & FALX_REQUIRE_ON_HOST; });
  if (UsesHost || Wanted.blocksCaller() || Kind == FALX_COMMAND_HOST_TASK ||
      Kind == FALX_COMMAND_UPDATE_HOST)
    return Status::ok();
  // A kernel's log differs from launch to launch. Drivers capture no hints, and not all of them
  // capture a cooperative launch.
  const auto *Kernel = std::get_if<KernelWork>(&Job);
  const bool Varies =
      Wanted.kind() == CommandKind::Hint ||
      (Kernel && (Kernel->SyncsGroups || (Kernel->Kernel->Facts.Flags & format::UsesLog)));
  Way = Target.Dev.backend().graphCapture() && !Varies ? Route::Captured : Route::Streamed;
  return Status::ok();
}

Result<Work>
RecordedCommand::plan(const GraphTarget &Target,
                      const std::function<std::byte *(const falx_access *)> &AddressOf) const {
  const Instance Planned(*this);
  Request Wanted(Target.TheSubmitter.lookups(), *Target.Ctx, Target.Dev, Planned.Given);
  Work Job;
  if (Status Prepared = Wanted.prepare(Job); Prepared.failed())
    return Prepared;
  for (std::size_t Index = 0; Index < Requirements.size(); ++Index)
    Wanted.uses()[Index].Data = AddressOf(Requirements[Index].access);
  Wanted.bind(Job);
  ownBorrowedData(Job);
  return Job;
}

Status RecordedCommand::submitTo(const Submitter &TheSubmitter, Queue &Q,
                                 std::span<falx_event *const> After, falx_event **Handle) const {
  Instance Next(*this);
  Next.Given.dependencies = After.data();
  Next.Given.dependency_count = After.size();
  return isNativeCommand(Kind) ? submitNative(TheSubmitter, Q, Next.Given, Handle)
                               : TheSubmitter.submit(Q, Next.Given, Handle);
}

} // namespace falx

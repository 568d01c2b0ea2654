#include "runtime/graphs/RecordedCommand.h"

#include "runtime/interop/NativeCommands.h"
#include "runtime/programs/Bundle.h"
#include "runtime/scheduler/Request.h"

#include <algorithm>

namespace falx {

static std::vector<std::byte> copyBytes(const void *Start, std::size_t Size) {
  const auto *First = static_cast<const std::byte *>(Start);
  return {First, First + Size};
}

static bool isNative(falx_command_kind Kind) {
  return Kind == FALX_COMMAND_NATIVE || Kind == FALX_COMMAND_NATIVE_TASK;
}

RecordedCommand::RecordedCommand(const falx_command &Given)
    : Kind(Given.kind == FALX_COMMAND_GRAPH ? FALX_COMMAND_NONE : Given.kind),
      State(Given.kind == FALX_COMMAND_GRAPH ? falx_owned{} : Given.owned),
      Requirements(Given.requirements, Given.requirements + Given.requirement_count) {
  for (const falx_requirement &Each : Requirements)
    Held.emplace_back(Each.access);
  if (Kind == FALX_COMMAND_KERNEL) {
    keepKernel(*static_cast<const falx_kernel_command *>(Given.details));
  } else if (Kind == FALX_COMMAND_HOST_TASK) {
    What.Task = *static_cast<const falx_task_command *>(Given.details);
  } else if (isNative(Kind)) {
    What.Native = *static_cast<const falx_native_command *>(Given.details);
  } else if (Kind >= FALX_COMMAND_COPY && Kind <= FALX_COMMAND_UPDATE_HOST) {
    What.Memory = *static_cast<const falx_memory_command *>(Given.details);
    Bytes = copyBytes(What.Memory.pattern, What.Memory.pattern_size);
    What.Memory.pattern = Bytes.data();
  }
}

void RecordedCommand::keepKernel(const falx_kernel_command &Given) {
  Bytes = copyBytes(Given.argument, Given.record->argument_size);
  if (Given.bundle)
    Held.emplace_back(&unwrap(Given.bundle));
  Values = copyOf({Given.constants, Given.constant_count});
  for (const auto &[Name, Value] : Values)
    ValueList.push_back({Name.c_str(), Value.data(), Value.size()});
  What.Kernel = Given;
  What.Kernel.constants = ValueList.data();
  What.Kernel.constant_count = ValueList.size();
}

RecordedCommand::Instance::Instance(const RecordedCommand &Original) : Own(Original.What) {
  if (Original.Kind == FALX_COMMAND_KERNEL) {
    Argument = Original.Bytes;
    Own.Kernel.argument = Argument.data();
  }
  Given.kind = Original.Kind;
  Given.requirements = Original.Requirements.data();
  Given.requirement_count = Original.Requirements.size();
  Given.owned.state = Original.State.state();
  Given.details = &Own;
}

Status RecordedCommand::check(Queue &Planner) {
  if (isNative(Kind))
    return Status::ok();
  const Instance Trial(*this);
  const Result<Ref<Command>> Prepared = Request(Planner, Trial.Given).prepare();
  if (Prepared.failed())
    return Prepared.status();
  // A buffer's host memory can move, which a native graph could not follow.
  const bool UsesHost = std::ranges::any_of(
      Requirements, [](const falx_requirement &Each) { return Each.flags & FALX_REQUIRE_ON_HOST; });
  if ((*Prepared)->RunsOn != Runner::Stream || UsesHost || Kind == FALX_COMMAND_UPDATE_HOST)
    return Status::ok();
  // A kernel's log differs from launch to launch, and drivers capture no hints.
  const auto *Kernel = std::get_if<KernelWork>(&(*Prepared)->Job);
  const bool Varies = (*Prepared)->Kind == CommandKind::Hint ||
                      (Kernel && (Kernel->Kernel->Facts.Flags & format::UsesLog));
  Way = Planner.device().backend().graphCapture() && !Varies ? Route::Captured : Route::Streamed;
  return Status::ok();
}

Result<Work>
RecordedCommand::plan(Queue &Planner,
                      const std::function<std::byte *(const falx_access *)> &AddressOf) const {
  const Instance Planned(*this);
  Request Wanted(Planner, Planned.Given);
  const Result<Ref<Command>> Prepared = Wanted.prepare();
  if (Prepared.failed())
    return Prepared.status();
  for (std::size_t Index = 0; Index < Requirements.size(); ++Index)
    Wanted.uses()[Index].Data = AddressOf(Requirements[Index].access);
  Wanted.bind(**Prepared);
  ownBorrowedData((*Prepared)->Job);
  return std::move((*Prepared)->Job);
}

Status RecordedCommand::submitTo(Queue &Source, std::span<falx_event *const> After,
                                 falx_event **Handle) const {
  Instance Next(*this);
  Next.Given.dependencies = After.data();
  Next.Given.dependency_count = After.size();
  return submitWithInterop(Source, Next.Given, Handle);
}

} // namespace falx

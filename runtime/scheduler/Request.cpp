#include "runtime/scheduler/Request.h"

#include "runtime/memory/Buffer.h"
#include "runtime/memory/UsmTable.h"
#include "runtime/platform/DeviceClock.h"
#include "runtime/platform/Runtime.h"
#include "runtime/programs/Programs.h"
#include "runtime/scheduler/LaunchChecks.h"
#include "runtime/scheduler/Queue.h"

#include <cstring>

namespace falx {

/// info::device::mem_base_addr_align, in bytes.
static constexpr std::size_t SubBufferAlignment = 16;

static CommandKind commandKind(falx_command_kind Kind) {
  switch (Kind) {
  case FALX_COMMAND_KERNEL:
    return CommandKind::Kernel;
  case FALX_COMMAND_COPY:
    return CommandKind::Copy;
  case FALX_COMMAND_FILL:
    return CommandKind::Fill;
  case FALX_COMMAND_PREFETCH:
  case FALX_COMMAND_ADVISE:
    return CommandKind::Hint;
  case FALX_COMMAND_HOST_TASK:
    return CommandKind::HostTask;
  default:
    return CommandKind::Empty;
  }
}

/// A slot may lie at any offset of a packed argument.
template <typename Slot> static Slot readSlot(const KernelWork &Kernel, std::uint32_t Offset) {
  Slot Value;
  std::memcpy(&Value, Kernel.Argument.data() + Offset, sizeof Value);
  return Value;
}

static void makeTask(Command &New, falx_error *(*Run)(void *State)) {
  New.RunsOn = Runner::Host;
  New.MayWaitOnUser = true;
  New.Job.emplace<TaskWork>().Run = Run;
}

Result<Ref<Command>> Request::prepare() {
  auto New = makeRef<Command>(Custom ? Custom->Kind : commandKind(Given.kind), Source);
  New->Attachment = Owned(Given.owned);
  Device &Where = Source.device();
  if (Where.hasLostDriver())
    return Where.checkDriver();
  if (Given.kind > FALX_COMMAND_BARRIER)
    return Status(FALX_ERRC_FEATURE_NOT_SUPPORTED,
                  "cannot submit a command of a kind that this libfalx predates. Update Falx.");
  if (Source.isProfiling()) {
    New->Times = std::make_unique<Profile>();
    New->Times->Submit = Where.clock().now();
    if (!Where.clock().isUsable())
      New->RunsOn = Runner::Host;
  }

  Status Checked = collectUses();
  if (Checked.failed())
    return Checked;
  if (New->Kind == CommandKind::Kernel) {
    Checked = prepareKernel(*New);
  } else if (New->Kind == CommandKind::HostTask) {
    makeTask(*New, details<falx_task_command>().run);
  } else if (Given.kind == FALX_COMMAND_UPDATE_HOST) {
    prepareUpdate(*New);
  } else if (Custom) {
    New->Job = Ref<CustomWork>(Custom);
  } else if (New->Kind != CommandKind::Empty) {
    Checked = prepareMemory(*New);
  }
  if (Checked.failed())
    return Checked;

  Scheduler &Owner = Source.scheduler();
  for (const falx_event *Each : std::span(Given.dependencies, Given.dependency_count)) {
    Command &Earlier = unwrap(Each);
    if (Owner.keepsEdges() && Earlier.Source)
      GraphEdit(Owner).link(*New, Earlier, Reason::Result);
    else if (!Earlier.isSpent())
      linkCommands(*New, Earlier, Reason::Result);
  }
  return New;
}

Status Request::collectUses() {
  for (const falx_requirement &Each : std::span(Given.requirements, Given.requirement_count)) {
    const bool Updates = Given.kind == FALX_COMMAND_UPDATE_HOST &&
                         details<falx_memory_command>().destination.access == Each.access;
    const bool OnHost = Updates || (Each.flags & FALX_REQUIRE_ON_HOST);
    Use Wanted = unwrap(Each.access).useOn(OnHost ? nullptr : &Source.device());
    if (Updates) {
      Wanted.KeepsContents = true;
      Wanted.Writes = false;
    }
    if (!OnHost && Wanted.Scope.Begin % SubBufferAlignment != 0)
      return {FALX_ERRC_INVALID,
              "cannot use a sub-buffer on a device: it starts at byte " +
                  std::to_string(Wanted.Scope.Begin) + ", which is not a multiple of " +
                  std::to_string(SubBufferAlignment) +
                  ". Move its start, or use a ranged accessor to the whole buffer."};
    Uses.push_back(Wanted);
  }
  return Status::ok();
}

const Use *Request::useOf(const falx_access *Accessor) const {
  for (std::size_t Index = 0; Index < Given.requirement_count; ++Index)
    if (Given.requirements[Index].access == Accessor)
      return &Uses[Index];
  return nullptr;
}

Status Request::prepareKernel(Command &New) {
  const auto &Wanted = details<falx_kernel_command>();
  const falx_kernel_record &Record = *Wanted.record;
  const Result<const LoadedKernel *> Loaded =
      Source.scheduler().runtime().programs().kernelFor(Wanted, Source.device(), Source.context());
  if (Loaded.failed())
    return Loaded.status();
  const auto Shape = shapeLaunch(Wanted, **Loaded, Source.device());
  if (Shape.failed())
    return Shape.status();

  KernelWork &Kernel = New.Job.emplace<KernelWork>();
  Kernel.Kernel = *Loaded;
  Kernel.Kind = Record.kind == FALX_KERNEL_HIERARCHICAL
                    ? FALX_KERNEL_ND_RANGE
                    : static_cast<falx_kernel_kind>(Record.kind);
  Kernel.Argument = {static_cast<std::byte *>(Wanted.argument), Record.argument_size};
  Kernel.LogBytes = Wanted.log_bytes;
  Status Checked = checkSlots(Kernel);
  if (!Kernel.Kernel->Globals.empty() && !Checked.failed())
    Checked = appendGlobals(Kernel);
  if (*Shape)
    Kernel.Shape = **Shape;
  else
    New.Job = {};
  return Checked;
}

Status Request::appendGlobals(KernelWork &Kernel) {
  const falx_kernel_record &Record = *details<falx_kernel_command>().record;
  const Result<DeviceGlobals::Addresses> Found =
      Source.context().globals().locateAll(Kernel.Kernel->Globals, *Record.module, Source.device());
  if (Found.failed())
    return {Found.status().code(), cannotLaunch(Record) + Found.status().message()};
  const std::span<const std::byte> Addresses = std::as_bytes(std::span(**Found));
  const std::size_t Offset = format::firstGlobalOffset(Record.argument_size);
  Kernel.keepArgument(Offset + Addresses.size());
  std::memcpy(&Kernel.Argument[Offset], Addresses.data(), Addresses.size());
  return Status::ok();
}

Status Request::checkSlots(KernelWork &Kernel) {
  const falx_kernel_record &Record = *details<falx_kernel_command>().record;
  for (const falx_slot_record &Slot : std::span(Record.slots, Record.slot_count)) {
    if (Slot.kind == FALX_SLOT_SCRATCH) {
      Kernel.ScratchOffset = Slot.offset;
    } else if (Slot.kind == FALX_SLOT_LOCAL_ACCESSOR) {
      if (Kernel.Kind != FALX_KERNEL_ND_RANGE &&
          readSlot<falx_local_slot>(Kernel, Slot.offset).size != 0)
        return {FALX_ERRC_KERNEL_ARGUMENT,
                cannotLaunch(Record) + "it holds a local accessor, and has no work-groups. Launch "
                                       "it with an nd_range."};
    } else if (const falx_access *Accessor =
                   readSlot<falx_accessor_slot>(Kernel, Slot.offset).access;
               Accessor && !useOf(Accessor)) {
      return {FALX_ERRC_KERNEL_ARGUMENT, cannotLaunch(Record) +
                                             "it holds an accessor that its command group does not "
                                             "require. Pass the accessor to handler::require."};
    }
  }
  return Status::ok();
}

Result<CopySide> Request::locate(const falx_place &Place) const {
  if (Place.access) {
    const Use *Wanted = useOf(Place.access);
    if (!Wanted)
      return Status(FALX_ERRC_KERNEL_ARGUMENT,
                    "cannot copy or fill through an accessor that the command group does not "
                    "require. Pass the accessor to handler::require.");
    return Wanted->Where ? CopySide{nullptr, FALX_USM_DEVICE, Wanted->Where->id()} : CopySide{};
  }
  if (!Place.pointer)
    return Status(FALX_ERRC_INVALID, "cannot copy or fill: a pointer is null");
  const auto Found = Source.scheduler().runtime().usm().find(Place.pointer);
  if (!Found)
    return CopySide{Place.pointer};
  if (&Found->Where->backend() == &Source.device().backend())
    return CopySide{Place.pointer, Found->Block.Kind, Found->Where->id()};
  if (Found->Block.Kind == FALX_USM_DEVICE && !Found->Where->backend().facts().UsesHostMemory)
    return Status(FALX_ERRC_INVALID, std::string("cannot copy or fill the memory of ") +
                                         Found->Where->facts().name + " on a queue of " +
                                         Source.device().facts().name +
                                         ". Submit to a queue of the device that has it.");
  return CopySide{Place.pointer};
}

/// The command's use brings the data to the host, which is all unless the user's memory is apart.
void Request::prepareUpdate(Command &New) {
  const auto &Wanted = details<falx_memory_command>();
  const Use *Updated = useOf(Wanted.destination.access);
  if (Wanted.size == 0 || !Updated || !Updated->Memory->mirrorsUserData())
    return;
  // The task's binding keeps the accessor alive.
  New.Attachment = Owned({&unwrap(Wanted.destination.access), nullptr});
  makeTask(New, [](void *Accessor) -> falx_error * {
    static_cast<const Access *>(Accessor)->updateUserData();
    return nullptr;
  });
}

Status Request::prepareMemory(Command &New) {
  const auto &Wanted = details<falx_memory_command>();
  if (Wanted.size == 0)
    return Status::ok();
  if (New.Kind == CommandKind::Hint) {
    New.Job = Hint{Wanted.destination.pointer, Wanted.size,
                   Given.kind == FALX_COMMAND_ADVISE ? std::optional(Wanted.advice) : std::nullopt};
    if (Given.kind != FALX_COMMAND_ADVISE && Source.device().backend().facts().PrefetchBlocks &&
        !Source.sharedStream())
      New.RunsOn = Runner::Host;
    return Status::ok();
  }
  const Result<CopySide> Target = locate(Wanted.destination);
  const Result<CopySide> Origin = New.Kind == CommandKind::Copy ? locate(Wanted.source) : Target;
  if (Target.failed() || Origin.failed())
    return Target.failed() ? Target.status() : Origin.status();
  To = *Target;
  From = *Origin;
  // On a stream that the program shares, a copy must keep its place among the program's work.
  const falx_usm_kind FromKind = New.Kind == CommandKind::Copy ? From.Kind : FALX_USM_DEVICE;
  if (Source.device().backend().facts().copyBlocks(To.Kind, FromKind) && !Source.sharedStream())
    New.RunsOn = Runner::Host;
  return Status::ok();
}

void Request::bind(Command &Prepared) {
  if (auto *Kernel = std::get_if<KernelWork>(&Prepared.Job)) {
    const falx_kernel_record &Record = *details<falx_kernel_command>().record;
    for (const falx_slot_record &Slot : std::span(Record.slots, Record.slot_count)) {
      if (Slot.kind != FALX_SLOT_ACCESSOR)
        continue;
      auto Value = readSlot<falx_accessor_slot>(*Kernel, Slot.offset);
      Value.data = Value.access ? useOf(Value.access)->Data : nullptr;
      std::memcpy(Kernel->Argument.data() + Slot.offset, &Value, sizeof Value);
    }
  } else if (auto *Task = std::get_if<TaskWork>(&Prepared.Job)) {
    for (std::size_t Index = 0; Index < Uses.size(); ++Index) {
      Access &Accessor = unwrap(Given.requirements[Index].access);
      Task->Bindings.push_back({&Accessor, &Accessor.TaskData, Uses[Index].Data});
    }
  } else if (Custom) {
    Custom->bind(uses());
  } else if (Prepared.Kind == CommandKind::Copy || Prepared.Kind == CommandKind::Fill) {
    const auto &Wanted = details<falx_memory_command>();
    if (Wanted.size == 0)
      return;
    const Area Target = areaOf(Wanted.destination, To);
    if (Prepared.Kind == CommandKind::Copy)
      Prepared.Job = planCopy(Target, areaOf(Wanted.source, From), Wanted.size);
    else
      Prepared.Job =
          planFill(Target, Wanted.size,
                   {static_cast<const std::byte *>(Wanted.pattern), Wanted.pattern_size});
  }
}

Area Request::areaOf(const falx_place &Place, CopySide Side) const {
  if (!Place.access)
    return Area::dense(Side, details<falx_memory_command>().size);
  Side.Address = useOf(Place.access)->Data;
  return Area::within(Side, unwrap(Place.access).region());
}

} // namespace falx

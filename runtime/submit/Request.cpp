#include "runtime/submit/Request.h"

#include "runtime/submit/LaunchChecks.h"
#include "runtime/submit/Slots.h"
#include "runtime/submit/SpareLocalMemory.h"

#include <cstring>

namespace falx {

/// info::device::mem_base_addr_align, in bytes.
static constexpr std::size_t SubBufferAlignment = 16;

CommandKind Request::kind() const {
  switch (Given.kind) {
  case FALX_COMMAND_LAUNCH:
    return CommandKind::Kernel;
  case FALX_COMMAND_COPY:
  case FALX_COMMAND_COPY_ROWS:
    return CommandKind::Copy;
  case FALX_COMMAND_FILL:
  case FALX_COMMAND_FILL_ROWS:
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

Status Request::prepare(Work &Job) {
  if (Dev.hasLostDriver())
    return Dev.checkDriver();
  if (Given.requirement_count != 0)
    if (Status Collected = collectUses(); Collected.failed())
      return Collected;
  switch (Given.kind) {
  case FALX_COMMAND_LAUNCH:
    return prepareKernel(Job);
  case FALX_COMMAND_COPY:
  case FALX_COMMAND_FILL:
    return prepareCopyOrFill();
  case FALX_COMMAND_COPY_ROWS:
  case FALX_COMMAND_FILL_ROWS:
    return prepareRows(Job);
  case FALX_COMMAND_PREFETCH:
  case FALX_COMMAND_ADVISE:
    prepareHint(Job);
    return Status::ok();
  case FALX_COMMAND_UPDATE_HOST:
    prepareUpdateHost(Job);
    return Status::ok();
  case FALX_COMMAND_HOST_TASK:
    Job = TaskWork{details<falx_task_command>().run, Given.owned.state, nullptr};
    return Status::ok();
  case FALX_COMMAND_NONE:
  case FALX_COMMAND_BARRIER:
    return Status::ok();
  default:
    return {FALX_ERRC_FEATURE_NOT_SUPPORTED,
            "cannot submit a command of a kind that this libfalx predates. Update Falx."};
  }
}

void Request::bind(Work &Job) {
  if (auto *Kernel = std::get_if<KernelWork>(&Job)) {
    bindKernel(*Kernel);
  } else if (Moved) {
    bindCopyOrFill(Job);
  } else if (auto *Task = std::get_if<TaskWork>(&Job); Task && !Uses.empty()) {
    auto Accessors = std::make_unique<TaskAccessors>();
    for (std::size_t Index = 0; Index < Uses.size(); ++Index)
      Accessors->add(unwrap(Given.requirements[Index].access), Uses[Index].Data, !Uses[Index].Dev);
    Task->Through = std::move(Accessors);
  } else if (const auto *Custom = std::get_if<Ref<CustomWork>>(&Job)) {
    for (const Use &Each : Uses)
      (*Custom)->bind(Each.Data);
  }
}

Status Request::collectUses() {
  const bool OnlyMovesBytes = Given.kind == FALX_COMMAND_COPY || Given.kind == FALX_COMMAND_FILL ||
                              Given.kind == FALX_COMMAND_UPDATE_HOST;
  for (const falx_requirement &Each : std::span(Given.requirements, Given.requirement_count)) {
    const bool Updates = Given.kind == FALX_COMMAND_UPDATE_HOST &&
                         details<falx_memory_command>().destination.access == Each.access;
    const bool OnHost = Updates || (Each.flags & FALX_REQUIRE_ON_HOST);
    const Access &Accessor = unwrap(Each.access);
    Device *const Place = OnHost ? nullptr : &Dev;
    Use Wanted = OnlyMovesBytes ? Accessor.useOfRangeOn(Place) : Accessor.useOn(Place);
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

Status Request::prepareKernel(Work &Job) {
  const falx_kernel_command &Wanted = kernel();
  const falx_kernel_record &Record = *Wanted.record;
  const Result<const LoadedKernel *> Loaded = Tables.Code.kernelFor(Wanted, Dev, Ctx);
  if (Loaded.failed())
    return Loaded.status();
  const auto Shape = shapeLaunch(Wanted, **Loaded, Dev);
  if (Shape.failed())
    return Shape.status();

  KernelWork &Kernel = Job.emplace<KernelWork>();
  Kernel.Kernel = *Loaded;
  Kernel.Kind = Record.kind == FALX_KERNEL_HIERARCHICAL
                    ? FALX_KERNEL_ND_RANGE
                    : static_cast<falx_kernel_kind>(Record.kind);
  Kernel.Argument = {static_cast<std::byte *>(Wanted.argument), Record.argument_size};
  Kernel.LogBytes = Wanted.log_bytes;
  Status Checked = checkSlots(Kernel);
  if (!Kernel.Kernel->Globals.empty() && !Checked.failed())
    Checked = appendGlobals(Kernel);
  Kernel.SyncsGroups = usesRootSync(Record);
  if (Kernel.Kernel->Facts.Flags & format::UsesRootCounter)
    Kernel.keepArgument(format::firstGlobalOffset(Kernel.Argument.size()) + format::AddressBytes);
  if (!*Shape) {
    Job = {};
    return Checked;
  }
  Kernel.Shape = **Shape;
  Kernel.Shape.LocalBytes += spareLocalBytes(Wanted, **Loaded, Dev);
  return Checked;
}

Status Request::appendGlobals(KernelWork &Kernel) {
  const falx_kernel_record &Record = *kernel().record;
  const Result<DeviceGlobals::Addresses> Found =
      Tables.Globals.locateAll(Kernel.Kernel->Globals, *Record.module, Ctx, Dev);
  if (Found.failed())
    return {Found.status().code(), cannotLaunch(Record) + Found.status().message()};
  const std::span<const std::byte> Addresses = std::as_bytes(std::span(**Found));
  const std::size_t Offset = format::firstGlobalOffset(Record.argument_size);
  Kernel.keepArgument(Offset + Addresses.size());
  std::memcpy(&Kernel.Argument[Offset], Addresses.data(), Addresses.size());
  return Status::ok();
}

Status Request::checkSlots(KernelWork &Kernel) {
  const falx_kernel_record &Record = *kernel().record;
  for (const falx_slot_record &Slot : std::span(Record.slots, Record.slot_count)) {
    if (Slot.kind == FALX_SLOT_SCRATCH) {
      Kernel.ScratchOffset = Slot.offset;
    } else if (Slot.kind == FALX_SLOT_LOCAL_ACCESSOR) {
      if (Kernel.Kind != FALX_KERNEL_ND_RANGE &&
          readSlot<falx_local_slot>(Kernel.Argument.data(), Slot.offset).size != 0)
        return {FALX_ERRC_KERNEL_ARGUMENT,
                cannotLaunch(Record) + "it holds a local accessor, and has no work-groups. Launch "
                                       "it with an nd_range."};
    } else if (const falx_access *Accessor =
                   readSlot<falx_accessor_slot>(Kernel.Argument.data(), Slot.offset).access;
               Accessor && !useOf(Accessor)) {
      return {FALX_ERRC_KERNEL_ARGUMENT, cannotLaunch(Record) +
                                             "it holds an accessor that its command group does not "
                                             "require. Pass the accessor to handler::require."};
    }
  }
  return Status::ok();
}

void Request::bindKernel(KernelWork &Kernel) const {
  const falx_kernel_record &Record = *kernel().record;
  for (const falx_slot_record &Slot : std::span(Record.slots, Record.slot_count)) {
    if (Slot.kind != FALX_SLOT_ACCESSOR)
      continue;
    auto Value = readSlot<falx_accessor_slot>(Kernel.Argument.data(), Slot.offset);
    Value.data = Value.access ? useOf(Value.access)->Data : nullptr;
    std::memcpy(Kernel.Argument.data() + Slot.offset, &Value, sizeof Value);
  }
}

Result<CopySide> Request::locate(const falx_place &Place) const {
  if (Place.access) {
    const Use *Wanted = useOf(Place.access);
    if (!Wanted)
      return Status(FALX_ERRC_KERNEL_ARGUMENT,
                    "cannot copy or fill through an accessor that the command group does not "
                    "require. Pass the accessor to handler::require.");
    return Wanted->Dev ? CopySide{nullptr, FALX_USM_DEVICE, Wanted->Dev->id()} : CopySide{};
  }
  if (!Place.pointer)
    return Status(FALX_ERRC_INVALID, "cannot copy or fill: a pointer is null");
  const auto Found = Tables.Usm.find(Place.pointer);
  if (!Found)
    return CopySide{Place.pointer};
  if (&Found->Dev->backend() == &Dev.backend())
    return CopySide{Place.pointer, Found->Block.Kind, Found->Dev->id()};
  if (Found->Block.Kind == FALX_USM_DEVICE && !Found->Dev->backend().facts().UsesHostMemory)
    return Status(FALX_ERRC_INVALID, std::string("cannot copy or fill the memory of ") +
                                         Found->Dev->facts().name + " on a queue of " +
                                         Dev.facts().name +
                                         ". Submit to a queue of the device that has it.");
  return CopySide{Place.pointer};
}

/// Requiring the accessor on the host brings the data to the buffer's host copy, and usually that
/// is the user's memory. Only if the buffer keeps a private copy is there work left, for a host
/// task.
void Request::prepareUpdateHost(Work &Job) {
  const auto &Wanted = details<falx_memory_command>();
  const Use *Updated = useOf(Wanted.destination.access);
  if (Wanted.size == 0 || !Updated || !Updated->Memory->mirrorsUserData())
    return;
  const auto Update = [](void *Accessor) -> falx_error * {
    static_cast<const Access *>(Accessor)->updateUserData();
    return nullptr;
  };
  // `bind` makes the task hold the accessor.
  Job = TaskWork{Update, &unwrap(Wanted.destination.access), nullptr};
}

void Request::prepareHint(Work &Job) {
  const auto &Wanted = details<falx_memory_command>();
  if (Wanted.size == 0)
    return;
  Job = Hint{Wanted.destination.pointer, Wanted.size,
             Given.kind == FALX_COMMAND_ADVISE ? std::optional(Wanted.advice) : std::nullopt};
  Blocks = falx::blocksCaller(Job, Dev.backend().facts());
}

static Status checkPitch(const falx_rows_command &Wanted, std::size_t Pitch, const char *Side) {
  if (Wanted.row_size > Pitch)
    return {FALX_ERRC_INVALID, "cannot copy or fill rows of " + std::to_string(Wanted.row_size) +
                                   " bytes: the " + Side + "'s pitch is only " +
                                   std::to_string(Pitch) + ". A pitch must be at least the width."};
  if (std::size_t Bytes = 0; __builtin_mul_overflow(Pitch, Wanted.rows, &Bytes))
    return {FALX_ERRC_INVALID, "cannot copy or fill " + std::to_string(Wanted.rows) +
                                   " rows: their size does not fit in a size_t. Check that no "
                                   "count is negative."};
  return Status::ok();
}

Status Request::prepareRows(Work &Job) {
  const auto &Wanted = details<falx_rows_command>();
  const bool IsCopy = Given.kind == FALX_COMMAND_COPY_ROWS;
  Status Checked = checkPitch(Wanted, Wanted.destination_pitch, "destination");
  if (IsCopy && !Checked.failed())
    Checked = checkPitch(Wanted, Wanted.source_pitch, "source");
  if (Checked.failed() || Wanted.row_size == 0 || Wanted.rows == 0)
    return Checked;
  const Result<CopySide> To = locate({nullptr, Wanted.destination});
  const Result<CopySide> From = IsCopy ? locate({nullptr, const_cast<void *>(Wanted.source)}) : To;
  if (To.failed() || From.failed())
    return To.failed() ? To.status() : From.status();

  const Area Target = Area::rows(*To, Wanted.row_size, Wanted.rows, Wanted.destination_pitch);
  if (IsCopy)
    Job = planCopy(Target, Area::rows(*From, Wanted.row_size, Wanted.rows, Wanted.source_pitch),
                   Target.bytes());
  else
    Job = planFill(Target, Target.bytes(),
                   {static_cast<const std::byte *>(Wanted.pattern), Wanted.pattern_size});
  Blocks = falx::blocksCaller(Job, Dev.backend().facts());
  return Status::ok();
}

Status Request::prepareCopyOrFill() {
  const auto &Wanted = details<falx_memory_command>();
  if (Wanted.size == 0)
    return Status::ok();
  const Result<CopySide> To = locate(Wanted.destination);
  // A fill blocks where a copy from the device would.
  const Result<CopySide> From =
      Given.kind == FALX_COMMAND_COPY ? locate(Wanted.source) : CopySide{nullptr, FALX_USM_DEVICE};
  if (To.failed() || From.failed())
    return To.failed() ? To.status() : From.status();
  Moved = {*To, *From};
  Blocks = Dev.backend().facts().copyBlocks(To->Kind, From->Kind);
  return Status::ok();
}

void Request::bindCopyOrFill(Work &Job) const {
  const auto &Wanted = details<falx_memory_command>();
  const Area Target = areaOf(Wanted.destination, Moved->To);
  if (Given.kind == FALX_COMMAND_COPY)
    Job = planCopy(Target, areaOf(Wanted.source, Moved->From), Wanted.size);
  else
    Job = planFill(Target, Wanted.size,
                   {static_cast<const std::byte *>(Wanted.pattern), Wanted.pattern_size});
}

Area Request::areaOf(const falx_place &Place, CopySide Side) const {
  if (!Place.access)
    return Area::dense(Side, details<falx_memory_command>().size);
  Side.Address = useOf(Place.access)->Data;
  return Area::within(Side, unwrap(Place.access).region());
}

} // namespace falx

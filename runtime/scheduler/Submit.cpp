#include "runtime/scheduler/Submit.h"

#include "runtime/scheduler/Queue.h"
#include "runtime/scheduler/Request.h"
#include "runtime/trace/Tracer.h"

namespace falx {

/// Adds the command, or else returns a use whose memory must be provided first.
static Result<Use *> tryAdd(Scheduler &Owner, Command &New, std::span<Use> Uses, bool IsBarrier) {
  Ref<Command> Displaced;
  std::unique_lock<std::mutex> InQueueOrder;
  if (New.Source)
    InQueueOrder = std::unique_lock(New.Source->orderLock());
  // Work on USM alone has no business with the scheduler's lock.
  if (Uses.empty() && !Owner.keepsEdges()) {
    Displaced = New.Source->append(New, IsBarrier);
    return static_cast<Use *>(nullptr);
  }

  GraphEdit Edit(Owner, std::move(InQueueOrder));
  for (Use &Each : Uses) {
    const Result<Storage::Lack> Lacking = Each.Memory->lack(Each, New, Edit);
    if (Lacking.failed())
      return Lacking.status();
    if (*Lacking != Storage::Lack::Nothing)
      return &Each;
  }
  if (New.Source)
    Displaced = New.Source->append(New, IsBarrier);
  for (Use &Each : Uses)
    Each.Memory->order(Each, New, Edit);
  for (const Use &Each : Uses)
    Each.Memory->commit(Each, New, Edit);
  Edit.remember(New);
  return static_cast<Use *>(nullptr);
}

Status addToGraph(Scheduler &Owner, Command &New, std::span<Use> Uses, bool IsBarrier) {
  for (;;) {
    const Result<Use *> Lacking = tryAdd(Owner, New, Uses, IsBarrier);
    if (Lacking.failed() || !*Lacking)
      return Lacking.status();
    if (Status Provided = (*Lacking)->Memory->provide(**Lacking, New); Provided.failed())
      return Provided;
  }
}

Status submit(Queue &Source, const falx_command &Given, falx_event **Handle,
              Ref<CustomWork> Custom) {
  Scheduler &Owner = Source.scheduler();
  const TraceScope Submitting(Owner.tracer(), "submit", "submit");
  Request Wanted(Source, Given, Custom.get());
  const Result<Ref<Command>> Prepared = Wanted.prepare();
  if (Prepared.failed())
    return Prepared.status();
  Command &New = **Prepared;

  const bool IsBarrier = Given.kind == FALX_COMMAND_BARRIER;
  if (IsBarrier && Given.dependency_count == 0 && !Source.isInOrder())
    for (Ref<Command> &Earlier : Source.unfinishedCommands())
      New.addDependency(std::move(Earlier), Reason::QueueOrder);
  // No other thread may take it up while its work still borrows from the caller.
  New.State.store(CommandState::Claimed, std::memory_order_relaxed);
  Ref<Event> Opened = Handle ? New.Handle.open() : nullptr;
  New.Traced = Submitting.id();

  if (Status Added = addToGraph(Owner, New, Wanted.uses(), IsBarrier); Added.failed())
    return Added;
  Wanted.bind(New);
  Status Refusal = Owner.enqueueClaimed(New).Refusal;
  if (Handle && !Refusal.failed())
    *Handle = Opened.take();
  return Refusal;
}

} // namespace falx

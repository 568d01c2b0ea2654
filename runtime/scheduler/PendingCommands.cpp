#include "runtime/scheduler/PendingCommands.h"

namespace falx {

void PendingCommands::add(Command &Unsettled, const SchedulerLock &Lock) {
  const Ticket Next = lastTicket() + 1;
  LastTicket.store(Next, std::memory_order_relaxed);
  Unsettled.setTicket(Next, Lock);
  if (!Unsettled.queue())
    return;
  if (Spare.empty()) {
    ByQueue.emplace(keyOf(Unsettled), &Unsettled);
    return;
  }
  Spare.key() = keyOf(Unsettled);
  Spare.mapped() = &Unsettled;
  ByQueue.insert(ByQueue.end(), std::move(Spare));
}

void PendingCommands::remove(const Command &Settled) {
  if (Settled.queue())
    Spare = ByQueue.extract(keyOf(Settled));
}

std::vector<Ref<Command>> PendingCommands::allOf(const Queue &Q) const {
  std::vector<Ref<Command>> Found;
  for (auto Each = ByQueue.lower_bound(keyOf(&Q, 0));
       Each != ByQueue.end() && Each->second->queue() == &Q; ++Each)
    Found.emplace_back(Each->second);
  return Found;
}

Command *PendingCommands::newestOf(const Queue &Q, TicketRange Range) const {
  auto Found = ByQueue.upper_bound(keyOf(&Q, Range.Last));
  if (Found == ByQueue.begin() || (--Found)->first <= keyOf(&Q, Range.After))
    return nullptr;
  return Found->second;
}

Command *PendingCommands::anyIn(TicketRange Range) const {
  for (auto First = ByQueue.begin(); First != ByQueue.end();) {
    const Queue &Q = *First->second->queue();
    if (Command *Found = newestOf(Q, Range))
      return Found;
    First = ByQueue.upper_bound(keyOf(&Q, lastTicket()));
  }
  return nullptr;
}

} // namespace falx

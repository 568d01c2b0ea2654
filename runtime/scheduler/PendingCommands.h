// The commands that could not be settled within their submission, and still are not.
#pragma once

#include "runtime/scheduler/Command.h"

#include <map>

namespace falx {

/// The tickets after `After`, up to and including `Last`.
struct TicketRange {
  Ticket After = 0, Last = 0;
};

/// Each is parked, with a pool thread, or being resumed. The scheduler's lock guards the list,
/// which holds no references.
class PendingCommands {
public:
  /// Gives the command the next ticket.
  void add(Command &Unsettled, const SchedulerLock &Lock);
  void remove(const Command &Settled);

  /// Needs no lock.
  Ticket lastTicket() const { return LastTicket.load(std::memory_order_relaxed); }

  /// Oldest first.
  std::vector<Ref<Command>> allOf(const Queue &Q) const;
  /// The queue's newest command with a ticket in the range, or null.
  Command *newestOf(const Queue &Q, TicketRange Range) const;
  /// The same, of any one queue that has such a command.
  Command *anyIn(TicketRange Range) const;

private:
  using Key = std::pair<std::uintptr_t, Ticket>;

  static Key keyOf(const Queue *Q, Ticket Number) {
    return {reinterpret_cast<std::uintptr_t>(Q), Number};
  }
  static Key keyOf(const Command &Listed) { return keyOf(Listed.queue(), Listed.ticket()); }

  std::atomic<Ticket> LastTicket{0};
  /// Nothing looks for the commands of no queue, so those only get a ticket.
  std::map<Key, Command *> ByQueue;
  /// The last entry to be removed, so that submitting and waiting in turn allocates none.
  std::map<Key, Command *>::node_type Spare;
};

} // namespace falx

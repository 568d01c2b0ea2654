#include "runtime/scheduler/DraftCommand.h"

#include "runtime/devices/Device.h"

#include <algorithm>

namespace falx {

void DraftCommand::addDependency(Ref<Command> On, Reason Why) {
  assert(On != &Subject && Subject.Run.SettledDependencies == 0);
  // A repeated edge does no harm, so only the latest few are searched for one.
  constexpr std::size_t Searched = 16;
  auto &Known = Subject.Dependencies;
  for (std::size_t Index = Known.size() - std::min(Known.size(), Searched); Index < Known.size();
       ++Index) {
    if (Known[Index].On == On.get()) {
      Known[Index].Why = std::max(Known[Index].Why, Why);
      return;
    }
  }
  Subject.MayWaitOnUser |= On->waitsOnUser();
  Known.push_back({std::move(On), Why});
}

/// Whether a stream of `Later` can wait for a marker of `Earlier` with no thread waiting too.
static bool streamCanWait(const Device &Later, const Device &Earlier) {
  return &Later == &Earlier ||
         (&Later.backend() == &Earlier.backend() && Later.backend().facts().OrdersAcrossDevices);
}

Command *DraftCommand::follow(Command &Earlier, Reason Why) {
  // The host can wait for anything, and anything for the host.
  const bool InvolvesHost =
      Subject.runner() != Runner::Stream || Earlier.runner() != Runner::Stream || !Earlier.device();
  if (InvolvesHost || (Subject.contextSerial() == Earlier.contextSerial() &&
                       streamCanWait(*Subject.device(), *Earlier.device()))) {
    addDependency(&Earlier, Why);
    return nullptr;
  }
  DraftCommand Connect = Subject.queue() ? DraftCommand(CommandKind::Connect, *Subject.queue())
                                         : DraftCommand(CommandKind::Connect, Subject.device(),
                                                        Subject.contextSerial());
  if (!streamCanWait(*Subject.device(), *Earlier.device()))
    Connect.runOn(Runner::Host);
  Connect.addDependency(&Earlier, Why);
  addDependency(Connect.share(), Why);
  return &*Connect;
}

void DraftCommand::openEvent() {
  assert(Hold.get() == &Subject && "a command has one first event");
  Subject.DependencyHolds.store(1 | Command::EventHold, std::memory_order_relaxed);
  Subject.UserHandle.retainUnpublished();
  // The event takes over the draft's reference to the command.
  (void)Hold.take();
  Hold = Ref<Counted>::adopt(&Subject.UserHandle);
}

} // namespace falx

#include "runtime/scheduler/SchedulerLock.h"

namespace falx {

void SchedulerLock::link(DraftCommand &Later, Command &Earlier, Reason Why) {
  if (&*Later == &Earlier || canForget(Earlier))
    return;
  if (Command *Connect = Later.follow(Earlier, Why))
    remember(*Connect);
}

void SchedulerLock::remember(Command &New) {
  if (Sched.Options.KeepFinishedCommands && New.tryHoldDependencies())
    Sched.History.emplace_back(&New);
}

} // namespace falx

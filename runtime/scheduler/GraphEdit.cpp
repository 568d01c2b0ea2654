#include "runtime/scheduler/GraphEdit.h"

#include "runtime/scheduler/Queue.h"

namespace falx {

Command *linkCommands(Command &Later, Command &Earlier, Reason Why) {
  // The host can wait for anything, and anything for the host.
  if (Later.ContextSerial == Earlier.ContextSerial || Later.RunsOn != Runner::Stream ||
      Earlier.RunsOn != Runner::Stream) {
    Later.addDependency(&Earlier, Why);
    return nullptr;
  }
  Ref<Command> Connect =
      Later.Source ? makeRef<Command>(CommandKind::Connect, *Later.Source)
                   : makeRef<Command>(CommandKind::Connect, Later.Where, Later.ContextSerial);
  // A stream can wait only for markers of its own back end.
  if (&Later.Where->backend() != &Earlier.Where->backend())
    Connect->RunsOn = Runner::Host;
  Connect->addDependency(&Earlier, Why);
  Later.addDependency(Connect, Why);
  return Connect.get();
}

void GraphEdit::link(Command &Later, Command &Earlier, Reason Why) {
  if (&Later == &Earlier || canForget(Earlier))
    return;
  if (Command *Connect = linkCommands(Later, Earlier, Why))
    remember(*Connect);
}

void GraphEdit::remember(Command &New) {
  if (Owner.KeepsFinished && New.tryHoldDependencies())
    Owner.History.emplace_back(&New);
}

} // namespace falx

#include "runtime/scheduler/Queue.h"

#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/trace/Tracer.h"

#include <algorithm>

namespace falx {

Queue::Queue(Context &Within, Device &Where, std::uint32_t Flags, AsyncHandler Handler)
    : Within(&Within), Where(Where), Owner(Within.runtime().scheduler()), Flags(Flags),
      StreamLimit(
          isInOrder() ? 1 : std::clamp(Where.backend().facts().ConcurrentStreams, 1U, MaxStreams)),
      Handler(std::move(Handler)) {}

Queue::~Queue() {
  // What the handler refers to may be long gone.
  for (const Ref<falx_error> &Error : Errors)
    Within->runtime().options().Warn("asynchronous error after its queue was destroyed: " +
                                     Error->Failure.message());
}

void Queue::close() {
  {
    const std::lock_guard Lock(Mutex);
    Closed = true;
  }
  // Parked commands will still use these streams, which at worst delays another queue.
  if (!Borrows)
    for (Stream *Each : streams())
      Owner.streams(Where).giveBack(*Each);
  // The program may now destroy its stream, so nothing must be left to ask about it.
  else if (const Status Awaited = wait(); Awaited.failed())
    report(Awaited);
  Gate = nullptr;
  throwAsynchronous();
}

Ref<Command> Queue::append(Command &Next, bool IsBarrier) {
  Ref<Command> Previous = isInOrder() || IsBarrier ? std::exchange(Gate, &Next) : Gate;
  if (!Previous || (!Owner.keepsEdges() && Previous->isKnownComplete()))
    return Previous;
  Next.addDependency(std::move(Previous), Reason::QueueOrder);
  return nullptr;
}

std::vector<Ref<Command>> Queue::unfinishedCommands() {
  // A command leaves Pending only after it has reached its stream, so this order misses none.
  std::vector<Ref<Command>> Unfinished = Owner.pendingCommands(*this);
  for (Stream *Each : streams())
    if (Ref<Command> Tail = Each->unfinishedTail())
      Unfinished.push_back(std::move(Tail));
  return Unfinished;
}

Result<Stream *> Queue::streamFor(const Command &Next) {
  const std::span<Stream *const> Own = streams();
  if (StreamLimit == 1 && !Own.empty())
    return Own.front();
  if (Stream *Only = sharedStream())
    return Only;

  // Straight behind a dependency, the command needs no marker and waits for nothing unrelated.
  for (const Dependency &Each : Next.dependencies()) {
    const Placement &Place = Each.On->Place;
    if (std::ranges::find(Own, Place.Lane) != Own.end() && Place.Lane->endsAt(Place.Position))
      return Place.Lane;
  }
  if (const auto Idle = std::ranges::find_if(Own, &Stream::isKnownIdle); Idle != Own.end())
    return *Idle;
  if (Own.size() < StreamLimit)
    return addStream(Own.size());
  return Own[Turn.fetch_add(1, std::memory_order_relaxed) % Own.size()];
}

Result<Stream *> Queue::addStream(std::size_t Seen) {
  const Priority Level = (Flags & FALX_QUEUE_PRIORITY_HIGH)  ? Priority::High
                         : (Flags & FALX_QUEUE_PRIORITY_LOW) ? Priority::Low
                                                             : Priority::Normal;
  StreamPool &Pool = Owner.streams(Where);
  const Result<Stream *> Leased = Pool.lease(Level, /*MayBeBusy=*/true);
  if (Leased.failed())
    return Leased;
  const std::lock_guard Lock(Mutex);
  const bool IsFirst = streams().size() == Seen;
  if (IsFirst && !Closed) {
    Streams[Seen] = *Leased;
    StreamCount.store(Seen + 1, std::memory_order_release);
    return Leased;
  }
  Pool.giveBack(**Leased);
  return IsFirst ? *Leased : Streams[Seen];
}

Result<Stream *> Queue::shareStream() {
  const Result<Stream *> First = streams().empty() ? addStream(0) : streams().front();
  if (!First.failed())
    Shared.store(*First, std::memory_order_release);
  return First;
}

void Queue::borrowStream(Stream &Lane) {
  Shared = Streams[0] = &Lane;
  StreamCount = 1;
  Borrows = true;
}

Status Queue::wait() {
  const TraceScope Waiting(Owner.tracer(), "wait", "wait for a queue");
  Owner.awaitPending(*this);
  Status Outcome;
  for (Stream *Each : streams())
    if (Status Awaited = Each->awaitAll(); !Outcome.failed())
      Outcome = std::move(Awaited);
  Owner.afterWait();
  return Outcome;
}

bool Queue::isEmpty() {
  return std::ranges::all_of(unfinishedCommands(),
                             [this](const Ref<Command> &Each) { return Owner.poll(*Each); });
}

void Queue::report(Ref<falx_error> Error) {
  const std::lock_guard Lock(Mutex);
  Errors.push_back(std::move(Error));
}

void Queue::throwAsynchronous() {
  std::vector<Ref<falx_error>> Taken;
  {
    const std::lock_guard Lock(Mutex);
    Taken.swap(Errors);
  }
  if (Taken.empty())
    return;
  const AsyncHandler &Chosen = Handler.Call ? Handler : Within->handler();
  if (!Chosen.Call) {
    for (const Ref<falx_error> &Error : Taken)
      RuntimeOptions::printWarning("asynchronous error: " + Error->Failure.message());
    RuntimeOptions::printWarning("give the queue or its context an async_handler to handle this");
    std::terminate();
  }
  std::vector<falx_error *> Borrowed;
  for (const Ref<falx_error> &Error : Taken)
    Borrowed.push_back(Error.get());
  Chosen.Call(Chosen.State.state(), Borrowed.data(), Borrowed.size());
}

} // namespace falx

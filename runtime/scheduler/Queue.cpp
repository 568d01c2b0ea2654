#include "runtime/scheduler/Queue.h"

#include "runtime/scheduler/Scheduler.h"

#include <algorithm>

namespace falx {

Queue::Queue(Scheduler &Sched, Context &Ctx, Device &Dev, std::uint32_t Flags, AsyncHandler Handler)
    : Ctx(&Ctx), Dev(Dev), Sched(Sched), Flags(Flags),
      StreamLimit(
          isInOrder() ? 1 : std::clamp(Dev.backend().facts().ConcurrentStreams, 1U, MaxStreams)),
      Handler(std::move(Handler)), Order(isInOrder(), Sched.keepsEdges()) {}

// The handler is not called, since what it refers to may be long gone.
Queue::~Queue() { Sched.errors().printFor(*this); }

void Queue::close() {
  {
    const std::lock_guard Lock(Mutex);
    Closed = true;
  }
  if (BorrowsStream) {
    // The program may now destroy its stream, so nothing must be left to ask about it.
    if (const Status Awaited = wait(); Awaited.failed())
      Sched.errors().add(*this, makeRef<falx_error>(Awaited), /*PrintNow=*/false);
  } else {
    // Parked commands will still use these streams, which at worst delays another queue.
    for (Stream *Each : streams())
      Sched.streams(Dev).giveBack(*Each);
  }
  Order.close();
  setExternalEvent(nullptr);
  throwAsynchronous();
}

Ref<Event> Queue::lastEvent() {
  const std::lock_guard Lock(OrderMutex);
  return Order.gate() ? Order.gate()->event().share() : nullptr;
}

std::vector<Ref<Command>> Queue::unfinishedCommands() {
  // A command stays pending until it has reached its stream, so this order misses none.
  std::vector<Ref<Command>> Unfinished = Sched.pendingCommands(*this);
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
    Stream *const Candidate = Each.On->stream();
    if (std::ranges::find(Own, Candidate) != Own.end() && Candidate->endsAt(Each.On->position()))
      return Candidate;
  }
  if (const auto Idle = std::ranges::find_if(Own, &Stream::isKnownIdle); Idle != Own.end())
    return *Idle;
  if (Own.size() < StreamLimit)
    return addStream(Own.size());
  return Own[Turn.fetch_add(1, std::memory_order_relaxed) % Own.size()];
}

/// Returns the stream at `Index`, which another thread may have added meanwhile. A closed queue
/// keeps no stream, and only lends one to the caller's command.
Result<Stream *> Queue::addStream(std::size_t Index) {
  const Priority Level = (Flags & FALX_QUEUE_PRIORITY_HIGH)  ? Priority::High
                         : (Flags & FALX_QUEUE_PRIORITY_LOW) ? Priority::Low
                                                             : Priority::Normal;
  StreamPool &Pool = Sched.streams(Dev);
  const Result<Stream *> Leased = Pool.lease(Level, /*MayBeBusy=*/true);
  if (Leased.failed())
    return Leased;
  const std::lock_guard Lock(Mutex);
  const bool IsFirst = streams().size() == Index;
  if (IsFirst && !Closed) {
    Streams[Index] = *Leased;
    StreamCount.store(Index + 1, std::memory_order_release);
    return Leased;
  }
  Pool.giveBack(**Leased);
  return IsFirst ? *Leased : Streams[Index];
}

Result<Stream *> Queue::shareStream() {
  const Result<Stream *> First = streams().empty() ? addStream(0) : streams().front();
  if (!First.failed())
    Shared.store(*First, std::memory_order_release);
  return First;
}

void Queue::borrowStream(Stream &Borrowed) {
  assert(isInOrder() && streams().empty());
  Shared = Streams[0] = &Borrowed;
  StreamCount = 1;
  BorrowsStream = true;
}

Status Queue::wait() {
  const TraceScope Waiting(Sched.tracer(), "wait", "wait for a queue");
  Sched.awaitPending(*this);
  Status Outcome;
  for (Stream *Each : streams())
    if (Status Awaited = Each->awaitAll(); !Outcome.failed())
      Outcome = std::move(Awaited);
  Sched.afterWait();
  return Outcome;
}

bool Queue::isEmpty() {
  return std::ranges::all_of(unfinishedCommands(),
                             [this](const Ref<Command> &Each) { return Sched.poll(*Each); });
}

void Queue::report(Ref<falx_error> Error, const Command *Cause) {
  // With the queue closed, only event::wait_and_throw can still bring the error to a handler.
  const bool MayBeAskedFor = !Closed || (Cause && Cause->event().isHeld());
  Sched.errors().add(*this, std::move(Error), /*PrintNow=*/!MayBeAskedFor);
}

void Queue::throwAsynchronous() {
  const std::vector<Ref<falx_error>> Taken = Sched.errors().take(*this);
  if (Taken.empty())
    return;
  const AsyncHandler &Chosen = Handler.Call ? Handler : Ctx->handler();
  if (!Chosen.Call) {
    for (const Ref<falx_error> &Error : Taken)
      printWarning("asynchronous error: " + Error->Failure.message());
    printWarning("give the queue or its context an async_handler to handle this");
    std::terminate();
  }
  std::vector<falx_error *> Borrowed;
  for (const Ref<falx_error> &Error : Taken)
    Borrowed.push_back(Error.get());
  Chosen.Call(Chosen.State.state(), Borrowed.data(), Borrowed.size());
}

} // namespace falx

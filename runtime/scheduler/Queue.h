// A SYCL queue: an order among its commands, some streams, and its asynchronous errors.
#pragma once

#include "runtime/devices/Context.h"
#include "runtime/scheduler/QueueOrder.h"
#include "runtime/support/Atomic.h"
#include "runtime/support/Error.h"

#include <array>
#include <mutex>

namespace falx {

class Scheduler;

/// Its commands keep it alive after the user's last handle has gone.
class Queue final : public Counted {
public:
  Queue(Scheduler &Sched, Context &Ctx, Device &Dev, std::uint32_t Flags, AsyncHandler Handler);

  Context &context() const { return *Ctx; }
  Device &device() const { return Dev; }
  Scheduler &scheduler() const { return Sched; }
  std::uint32_t flags() const { return Flags; }
  bool isInOrder() const { return (Flags & FALX_QUEUE_IN_ORDER) != 0; }
  bool isProfiling() const { return (Flags & FALX_QUEUE_PROFILING) != 0; }

  /// Whether a graph takes the queue's commands, so that they do not run.
  bool isRecording() const { return recordsTo() != 0; }
  /// That graph's serial, or 0.
  std::uint64_t recordsTo() const { return GraphSerial.load(std::memory_order_relaxed); }
  void recordTo(std::uint64_t Serial) { GraphSerial = Serial; }

  /// An event that the queue's next command is to follow. Setting one replaces the one before.
  void setExternalEvent(Ref<falx_event> External) {
    Ref<falx_event>::adopt(ExternalEvent.exchange(External.take()));
  }
  bool hasExternalEvent() const { return ExternalEvent.load(std::memory_order_relaxed); }
  Ref<falx_event> takeExternalEvent() {
    return Ref<falx_event>::adopt(ExternalEvent.exchange(nullptr));
  }
  /// The event of an in-order queue's last command, or null.
  Ref<Event> lastEvent();

  /// Held while a command takes its place in the queue and among its buffers' users, so that the
  /// two orders agree.
  std::mutex &orderLock() { return OrderMutex; }
  /// Changing it needs orderLock.
  QueueOrder &order() { return Order; }
  /// Commands whose completion means that of all submitted so far.
  std::vector<Ref<Command>> unfinishedCommands();

  /// Picks a stream for a command whose dependencies are settled.
  Result<Stream *> streamFor(const Command &Next);

  /// The stream that the program holds too, or null. It takes all of the queue's later work.
  Stream *sharedStream() const { return Shared.load(std::memory_order_acquire); }
  Result<Stream *> shareStream();
  /// Makes a stream of the program's the only one of a new in-order queue. close then waits for it.
  void borrowStream(Stream &Borrowed);

  Status wait();
  bool isEmpty();

  /// Adds an asynchronous error. `Cause` is the command that it comes from, if that is known.
  void report(Ref<falx_error> Error, const Command *Cause = nullptr);
  void report(const Status &Failure, const Command *Cause = nullptr) {
    report(makeRef<falx_error>(Failure), Cause);
  }
  /// Calls the user's handler, which may throw, or else prints the errors and terminates.
  void throwAsynchronous();

  /// The user's last handle has gone. Waits only for a borrowed stream.
  void close();

private:
  static constexpr unsigned MaxStreams = 8;

  ~Queue() override;
  std::span<Stream *const> streams() const {
    return {Streams.data(), StreamCount.load(std::memory_order_acquire)};
  }
  Result<Stream *> addStream(std::size_t Index);

  const Ref<Context> Ctx;
  Device &Dev;
  Scheduler &Sched;
  const std::uint32_t Flags;
  const unsigned StreamLimit;
  const AsyncHandler Handler;
  std::atomic<std::uint64_t> GraphSerial{0};
  /// Holds a reference.
  Atomic<falx_event *> ExternalEvent;

  std::mutex OrderMutex;
  QueueOrder Order;

  /// Held to add a stream, and to close the queue.
  std::mutex Mutex;
  std::atomic<bool> Closed{false};
  /// Each entry is set once, before the count includes it, so reading needs no lock.
  std::array<Stream *, MaxStreams> Streams{};
  Atomic<unsigned> StreamCount{0};
  /// Busy streams take new commands in turn.
  std::atomic<unsigned> Turn{0};
  Atomic<Stream *> Shared{nullptr};
  bool BorrowsStream = false;
};

} // namespace falx

/// The user's references to a queue.
struct falx_queue final : falx::Counted {
  explicit falx_queue(falx::Ref<falx::Queue> Subject) : Subject(std::move(Subject)) {}
  ~falx_queue() override { Subject->close(); }

  const falx::Ref<falx::Queue> Subject;
};

namespace falx {
inline Queue &unwrap(const falx_queue *Handle) { return *Handle->Subject; }
} // namespace falx

// A SYCL queue: an order among its commands, some streams, and its asynchronous errors.
#pragma once

#include "runtime/platform/Context.h"
#include "runtime/scheduler/Command.h"
#include "runtime/support/Error.h"

#include <array>
#include <mutex>

namespace falx {

class Scheduler;

/// Its commands keep it alive after the user's last handle has gone.
class Queue final : public Counted {
public:
  Queue(Context &Within, Device &Where, std::uint32_t Flags, AsyncHandler Handler);

  Context &context() const { return *Within; }
  Device &device() const { return Where; }
  Scheduler &scheduler() const { return Owner; }
  std::uint32_t flags() const { return Flags; }
  bool isInOrder() const { return (Flags & FALX_QUEUE_IN_ORDER) != 0; }
  bool isProfiling() const { return (Flags & FALX_QUEUE_PROFILING) != 0; }

  /// Held while a command takes its place in the queue and in its buffers' leaves, so that the two
  /// orders agree.
  std::mutex &orderLock() { return OrderMutex; }
  /// Puts `Next` behind the last command of an in-order queue, or else the last barrier. Needs
  /// orderLock. The caller drops the result once it holds no lock.
  Ref<Command> append(Command &Next, bool IsBarrier);
  /// Commands whose completion means that of all submitted so far.
  std::vector<Ref<Command>> unfinishedCommands();

  /// Picks a stream for a command whose dependencies are settled.
  Result<Stream *> streamFor(const Command &Next);

  /// The stream that the program holds too, or null. It takes all of the queue's later work.
  Stream *sharedStream() const { return Shared.load(std::memory_order_acquire); }
  Result<Stream *> shareStream();
  /// Makes a stream of the program's the only one of a new in-order queue. close then waits for it.
  void borrowStream(Stream &Lane);

  Status wait();
  bool isEmpty();

  void report(Ref<falx_error> Error);
  void report(const Status &Failure) { report(makeRef<falx_error>(Failure)); }
  /// Calls the user's handler, which may throw, or else prints the errors and terminates.
  void throwAsynchronous();

  /// The user's last handle has gone. Waits only for a borrowed stream.
  void close();

  /// Commands that are parked or with a pool thread, by ticket. The scheduler's lock guards it.
  std::list<Command *> Pending;
  /// Whether a graph takes the queue's commands. Recording sets it.
  std::atomic<bool> IsRecording{false};

private:
  static constexpr unsigned MaxStreams = 8;

  ~Queue() override;
  std::span<Stream *const> streams() const {
    return {Streams.data(), StreamCount.load(std::memory_order_acquire)};
  }
  Result<Stream *> addStream(std::size_t Seen);

  const Ref<Context> Within;
  Device &Where;
  Scheduler &Owner;
  const std::uint32_t Flags;
  const unsigned StreamLimit;
  const AsyncHandler Handler;

  std::mutex OrderMutex;
  /// What every later command follows.
  Ref<Command> Gate;

  /// Entries are set once, under Mutex, before the count includes them.
  std::array<Stream *, MaxStreams> Streams{};
  std::atomic<unsigned> StreamCount{0};
  std::atomic<unsigned> Turn{0};
  std::atomic<Stream *> Shared{nullptr};
  bool Borrows = false;

  std::mutex Mutex;
  std::vector<Ref<falx_error>> Errors;
  bool Closed = false;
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

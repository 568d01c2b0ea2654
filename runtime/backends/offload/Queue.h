// liboffload's queues and events, with the times and the exact queries that it lacks.
//
// Its AMD plugin calls every event complete, and locks a queue for the whole of a wait, which would
// hold up other threads' launches. So there a host function follows each event, and waits poll.
#pragma once

#include "runtime/backends/offload/Api.h"

#include <atomic>

namespace falx::offload {

/// Its events share it, because the library reads an event's queue in a query. Any thread may call
/// any method.
class Queue {
public:
  /// Zero, and then the time in nanoseconds of the steady clock at which the queue reached it.
  using Stamp = std::shared_ptr<std::atomic<std::int64_t>>;

  Queue(const Api &Ol, void *Native, bool IsAmd) : Ol(Ol), Native(Native), IsAmd(IsAmd) {}
  Queue(const Queue &) = delete;
  ~Queue() { (void)call(Ol.DestroyQueue, Native); }

  Result<bool> isIdle() const;
  Status synchronize() const;
  Result<Stamp> addStamp() const;

  const Api &Ol;
  void *const Native;
  const bool IsAmd;
};

/// One recording. It may be destroyed before it fires.
class Event {
public:
  explicit Event(std::shared_ptr<Queue> Behind) : Behind(std::move(Behind)) {}
  Event(const Event &) = delete;
  ~Event();

  /// Called once, before any other method.
  Status record(bool Timed);
  Status holdBack(const Queue &Later);
  Result<bool> hasFired() const;
  Status wait() const;
  /// When a timed event fired.
  std::int64_t time() const { return Reached->load(); }

private:
  const std::shared_ptr<Queue> Behind;
  void *Native = nullptr;
  Queue::Stamp Reached;
};

} // namespace falx::offload

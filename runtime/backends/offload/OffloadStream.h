// A stream and an event, made of liboffload's queues and events.
//
// liboffload has no timed events. Its AMD plugin also calls every event complete, and locks a queue
// for the whole of a wait, which would hold up other threads' launches. In place of all three, a
// host function on the queue notes the time at which it runs, and a wait polls for that.
#pragma once

#include "runtime/backends/offload/Functions.h"

#include <atomic>

namespace falx::offload {

/// Its events share it, because the library reads an event's queue to answer a query. Any thread
/// may call any method.
class OffloadStream {
public:
  /// Zero, and then the time in nanoseconds of the steady clock at which the queue reached it.
  using Stamp = std::shared_ptr<std::atomic<std::int64_t>>;

  OffloadStream(const Functions &Offload, void *Native, bool IsAmd)
      : Offload(Offload), Native(Native), IsAmd(IsAmd) {}
  OffloadStream(const OffloadStream &) = delete;
  ~OffloadStream() { (void)call(Offload.DestroyQueue, Native); }

  Result<bool> isIdle() const;
  Status synchronize() const;
  Result<Stamp> addStamp() const;

  const Functions &Offload;
  void *const Native;
  const bool IsAmd;
};

/// One recording. It may be destroyed before it fires.
class OffloadEvent {
public:
  explicit OffloadEvent(std::shared_ptr<OffloadStream> Stream) : Stream(std::move(Stream)) {}
  OffloadEvent(const OffloadEvent &) = delete;
  ~OffloadEvent();

  /// Called once, before any other method.
  Status record(bool Timed);
  Status holdBack(const OffloadStream &Later);
  Result<bool> hasFired() const;
  Status wait() const;
  /// When a timed event fired.
  std::int64_t time() const { return Reached->load(); }

private:
  const std::shared_ptr<OffloadStream> Stream;
  void *Native = nullptr;
  OffloadStream::Stamp Reached;
};

} // namespace falx::offload

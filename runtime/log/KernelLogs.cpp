#include "runtime/log/KernelLogs.h"

#include "runtime/log/DeviceLog.h"
#include "runtime/log/LogReader.h"

#include <algorithm>
#include <bit>

namespace falx {
namespace {

constexpr std::size_t SharedLogBytes = 8 << 20;
constexpr std::size_t SmallestLogBytes = 64 << 10;
constexpr std::size_t LargestLogBytes = 256 << 20;

/// Enough for each character to come as an entry of its own, with some room for printf.
std::size_t bytesForStreams(std::size_t Characters) {
  const std::size_t Entries = std::min(Characters, LargestLogBytes) * format::logEntryBytes(1);
  return std::min(std::bit_ceil(Entries + SmallestLogBytes), LargestLogBytes);
}

} // namespace

struct KernelLogs::Log {
  Backend &BackEnd;
  const DeviceId Device;
  const StreamId Stream;
  LogReader Reader;
  /// If set, kernels write to this, and the reader's memory is its mirror.
  std::unique_ptr<DeviceLog> OnDevice;
  /// Follows the last kernel that uses the log. Without one, the stream's next kernel may use it.
  std::optional<MarkerId> EndMarker;

  bool serves(Backend &Other, StreamId OtherStream) const {
    return &BackEnd == &Other && Stream == OtherStream;
  }

  bool isFinished() const {
    if (!EndMarker)
      return false;
    const Result<bool> Fired = BackEnd.hasFired(*EndMarker);
    return !Fired.failed() && *Fired;
  }

  bool isUntouched() const { return OnDevice ? OnDevice->isUntouched() : Reader.isUntouched(); }

  Status launch(Launch Work) const {
    Work.Shape.Log = &Reader.header();
    return OnDevice ? OnDevice->launch(Stream, Work) : BackEnd.launch(Stream, Work);
  }

  void printReady() {
    if (OnDevice)
      OnDevice->fetch();
    Reader.printReady();
  }

  /// Nobody is left to hear of a failure.
  void release() const {
    if (OnDevice)
      OnDevice->release();
    (void)BackEnd.deallocate(Device, FALX_USM_HOST, &Reader.header(), Reader.bytes());
  }

  /// No kernel uses the log any longer. Prints all that is left, and empties it.
  void finish() {
    if (OnDevice)
      OnDevice->fetch();
    Reader.finish();
    if (OnDevice)
      OnDevice->noteEmptied();
    if (EndMarker)
      BackEnd.release(*std::exchange(EndMarker, std::nullopt));
  }
};

KernelLogs::KernelLogs() : OnFork({.InChild = [this] { forgetParentsLogs(); }}) {}
KernelLogs::~KernelLogs() = default;

// Another thread may have been using these, so they are replaced and not destroyed.
void KernelLogs::forgetParentsLogs() {
  std::construct_at(&Lock);
  std::construct_at(&Active);
  std::construct_at(&Spare);
}

KernelLogs::Log *KernelLogs::findOpen(Backend &BackEnd, StreamId Stream) {
  const std::lock_guard Guard(Lock);
  for (auto Each = Active.rbegin(); Each != Active.rend(); ++Each)
    if (Each->serves(BackEnd, Stream))
      return Each->EndMarker ? nullptr : &*Each;
  return nullptr;
}

Result<KernelLogs::Log *> KernelLogs::open(Backend &BackEnd, DeviceId Device, StreamId Stream,
                                           std::size_t Bytes) {
  printAll();
  std::unique_lock Guard(Lock);
  auto Found = std::ranges::find_if(Spare, [&](const Log &Each) {
    return Each.serves(BackEnd, Stream) && Each.Reader.bytes() == Bytes;
  });
  if (Found != Spare.end()) {
    Active.splice(Active.end(), Spare, Found);
    return &Active.back();
  }

  Guard.unlock();
  const Result<void *> Memory = BackEnd.allocate(Device, FALX_USM_HOST, Bytes);
  if (Memory.failed())
    return Memory.status();
  Log Fresh{BackEnd, Device, Stream, LogReader(*Memory, Bytes), nullptr, std::nullopt};
  if (DeviceLog::isNeededOn(BackEnd.deviceFacts(Device))) {
    auto Made = DeviceLog::make(BackEnd, Device, Fresh.Reader.header());
    if (Made.failed()) {
      Fresh.release();
      return Made.status();
    }
    Fresh.OnDevice = std::move(*Made);
  }
  Guard.lock();
  IsUsed.store(true, std::memory_order_relaxed);
  return &Active.emplace_back(std::move(Fresh));
}

Status KernelLogs::seal(Log &Full) {
  const Result<MarkerId> Marker = Full.BackEnd.record(Full.Stream, /*Timed=*/false);
  if (Marker.failed())
    return Marker.status();
  const std::lock_guard Guard(Lock);
  Full.EndMarker = *Marker;
  return Status::ok();
}

Status KernelLogs::launch(Backend &BackEnd, DeviceId Device, StreamId Stream, Launch Work,
                          std::size_t StreamBytes) {
  // An open log needs no lock here: only this stream's launches seal it, and they are serialized.
  Log *Current = findOpen(BackEnd, Stream);
  if (Current && (StreamBytes != 0 || !Current->isUntouched()))
    if (Status Sealed = seal(*std::exchange(Current, nullptr)); Sealed.failed())
      return Sealed;
  if (!Current) {
    const std::size_t Bytes = StreamBytes != 0 ? bytesForStreams(StreamBytes) : SharedLogBytes;
    const Result<Log *> Opened = open(BackEnd, Device, Stream, Bytes);
    if (Opened.failed())
      return Opened.status();
    Current = *Opened;
  }

  const Status Launched = Current->launch(Work);
  // Without a marker, what the kernel did not flush appears once a later launch seals the log.
  if (StreamBytes != 0)
    static_cast<void>(seal(*Current));
  return Launched;
}

void KernelLogs::printAll() {
  const std::lock_guard Guard(Lock);
  // A stream's later logs wait for its unfinished one, so that output keeps the kernels' order.
  std::vector<const Log *> Running;
  for (auto Next = Active.begin(); Next != Active.end();) {
    const auto Each = Next++;
    if (std::ranges::any_of(
            Running, [&](auto *Other) { return Other->serves(Each->BackEnd, Each->Stream); }))
      continue;
    if (Each->isFinished()) {
      Each->finish();
      Spare.splice(Spare.begin(), Active, Each);
    } else {
      Each->printReady();
      if (Each->EndMarker)
        Running.push_back(&*Each);
    }
  }
}

void KernelLogs::close(Backend &BackEnd, StreamId Stream) {
  std::vector<Log> Closed;
  std::unique_lock Guard(Lock);
  for (std::list<Log> *Logs : {&Active, &Spare})
    Logs->remove_if([&](Log &Each) {
      if (!Each.serves(BackEnd, Stream))
        return false;
      Each.finish();
      Closed.push_back(std::move(Each));
      return true;
    });
  Guard.unlock();
  for (const Log &Each : Closed)
    Each.release();
}

} // namespace falx

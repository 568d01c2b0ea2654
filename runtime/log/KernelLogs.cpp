#include "runtime/log/KernelLogs.h"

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
  Backend &Driver;
  const DeviceId Device;
  const StreamId Stream;
  LogReader Reader;
  /// Follows the last kernel that uses the log. Without one, the stream's next kernel may use it.
  std::optional<MarkerId> Seal;

  bool serves(Backend &Other, StreamId OtherStream) const {
    return &Driver == &Other && Stream == OtherStream;
  }

  bool isFinished() const {
    if (!Seal)
      return false;
    const Result<bool> Fired = Driver.hasFired(*Seal);
    return !Fired.failed() && *Fired;
  }

  void finish() {
    Reader.finish();
    if (Seal)
      Driver.release(*std::exchange(Seal, std::nullopt));
  }
};

KernelLogs::KernelLogs() = default;
KernelLogs::~KernelLogs() = default;

KernelLogs::Log *KernelLogs::findOpen(Backend &Driver, StreamId Stream) {
  const std::lock_guard Guard(Lock);
  for (auto Each = Active.rbegin(); Each != Active.rend(); ++Each)
    if (Each->serves(Driver, Stream))
      return Each->Seal ? nullptr : &*Each;
  return nullptr;
}

Result<KernelLogs::Log *> KernelLogs::open(Backend &Driver, DeviceId Device, StreamId Stream,
                                           std::size_t Bytes) {
  printAll();
  std::unique_lock Guard(Lock);
  auto Found = std::ranges::find_if(Spare, [&](const Log &Each) {
    return Each.serves(Driver, Stream) && Each.Reader.bytes() == Bytes;
  });
  if (Found != Spare.end()) {
    Active.splice(Active.end(), Spare, Found);
    return &Active.back();
  }

  Guard.unlock();
  const Result<void *> Memory = Driver.allocate(Device, FALX_USM_HOST, Bytes);
  if (Memory.failed())
    return Memory.status();
  Log Fresh{Driver, Device, Stream, LogReader(*Memory, Bytes), std::nullopt};
  Guard.lock();
  IsUsed.store(true, std::memory_order_relaxed);
  return &Active.emplace_back(std::move(Fresh));
}

Status KernelLogs::seal(Log &Full) {
  const Result<MarkerId> Marker = Full.Driver.record(Full.Stream, /*Timed=*/false);
  if (Marker.failed())
    return Marker.status();
  const std::lock_guard Guard(Lock);
  Full.Seal = *Marker;
  return Status::ok();
}

Status KernelLogs::launch(Backend &Driver, DeviceId Device, StreamId Stream, Launch Work,
                          std::size_t StreamBytes) {
  // Only its own stream seals an open log, and nothing recycles one, so it stays without the lock.
  Log *Current = findOpen(Driver, Stream);
  if (Current && (StreamBytes != 0 || !Current->Reader.isUntouched()))
    if (Status Sealed = seal(*std::exchange(Current, nullptr)); Sealed.failed())
      return Sealed;
  if (!Current) {
    const std::size_t Bytes = StreamBytes != 0 ? bytesForStreams(StreamBytes) : SharedLogBytes;
    const Result<Log *> Opened = open(Driver, Device, Stream, Bytes);
    if (Opened.failed())
      return Opened.status();
    Current = *Opened;
  }

  Work.Shape.Log = Current->Reader.memory();
  const Status Launched = Driver.launch(Stream, Work);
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
    if (std::ranges::any_of(Running,
                            [&](auto *Other) { return Other->serves(Each->Driver, Each->Stream); }))
      continue;
    if (Each->isFinished()) {
      Each->finish();
      Spare.splice(Spare.begin(), Active, Each);
    } else {
      Each->Reader.printReady();
      if (Each->Seal)
        Running.push_back(&*Each);
    }
  }
}

void KernelLogs::close(Backend &Driver, StreamId Stream) {
  std::vector<Log> Closed;
  std::unique_lock Guard(Lock);
  for (std::list<Log> *Logs : {&Active, &Spare})
    Logs->remove_if([&](Log &Each) {
      if (!Each.serves(Driver, Stream))
        return false;
      Each.finish();
      Closed.push_back(std::move(Each));
      return true;
    });
  Guard.unlock();
  // The stream is going away, so nobody is left to hear of a failure.
  for (const Log &Each : Closed)
    static_cast<void>(
        Driver.deallocate(Each.Device, FALX_USM_HOST, Each.Reader.memory(), Each.Reader.bytes()));
}

} // namespace falx

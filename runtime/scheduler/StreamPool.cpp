#include "runtime/scheduler/StreamPool.h"

#include <algorithm>

namespace falx {

/// A loop that makes and drops queues faster than their work ends gets about this many streams.
static constexpr std::size_t MaxBusySpares = 8;

Stream *StreamPool::takeSpare(Priority Level, bool MayBeBusy) {
  const std::lock_guard Lock(Mutex);
  const auto Find = [&](auto Suits) {
    return std::ranges::find_if(
        Spare, [&](Stream *Each) { return Each->priority() == Level && Suits(*Each); });
  };
  auto Found = Find([](Stream &Each) { return Each.isKnownIdle(); });
  if (Found == Spare.end())
    Found = Find([&](Stream &Each) {
      // A failure is left for whoever waits for the stream's work.
      const Result<bool> Idle = Where.backend().isIdle(Each.id());
      return !Idle.failed() && *Idle;
    });
  if (Found == Spare.end() && MayBeBusy && Spare.size() >= MaxBusySpares)
    Found = Find([](Stream &) { return true; });
  if (Found == Spare.end())
    return nullptr;
  Stream *const Taken = *Found;
  Spare.erase(Found);
  return Taken;
}

Result<Stream *> StreamPool::lease(Priority Level, bool MayBeBusy) {
  if (Stream *Reused = takeSpare(Level, MayBeBusy))
    return Reused;
  const Result<StreamId> Id = Where.backend().createStream(Where.id(), Level);
  if (Id.failed())
    return Id.status();
  const std::lock_guard Lock(Mutex);
  return Streams.emplace_back(std::make_unique<Stream>(Where, *Id, Level)).get();
}

Result<Stream *> StreamPool::adopt(void *Native) {
  const std::lock_guard Lock(Mutex);
  for (const std::unique_ptr<Stream> &Each : Streams)
    if (Where.backend().nativeHandles()->nativeStream(Each->id()) == Native)
      return Each.get();
  const Result<StreamId> Id = Where.backend().nativeHandles()->adoptStream(Where.id(), Native);
  if (Id.failed())
    return Id.status();
  return Streams.emplace_back(std::make_unique<Stream>(Where, *Id, Priority::Normal)).get();
}

void StreamPool::giveBack(Stream &Leased) {
  const std::lock_guard Lock(Mutex);
  Spare.push_back(&Leased);
}

SmallVector<Stream *, 16> StreamPool::all() {
  SmallVector<Stream *, 16> Snapshot;
  const std::lock_guard Lock(Mutex);
  for (const std::unique_ptr<Stream> &Each : Streams)
    Snapshot.push_back(Each.get());
  return Snapshot;
}

} // namespace falx

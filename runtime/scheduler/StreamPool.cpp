#include "runtime/scheduler/StreamPool.h"

#include <algorithm>

namespace falx {

/// A loop that makes and drops queues faster than their work ends gets about this many streams.
static constexpr std::size_t MaxBusySpares = 8;

StreamPool::~StreamPool() {
  if (Fired.load() != MarkerId{} && !Dev.hasLostDriver())
    Dev.backend().release(Fired);
}

Stream *StreamPool::takeSpare(Priority Level, bool MayBeBusy) {
  const std::lock_guard Lock(Mutex);
  const auto Find = [&](auto Suits) {
    return std::ranges::find_if(
        Spare, [&](Stream *Each) { return Each->priority() == Level && Suits(*Each); });
  };
  auto Found = Find([](Stream &Each) { return Each.isKnownIdle(); });
  if (Found == Spare.end())
    Found = Find([](Stream &Each) { return Each.isIdle(); });
  if (Found == Spare.end() && MayBeBusy && Spare.size() >= MaxBusySpares)
    Found = Find([](Stream &) { return true; });
  if (Found == Spare.end())
    return nullptr;
  Stream *const Taken = *Found;
  Spare.erase(Found);
  return Taken;
}

Result<std::unique_ptr<Stream>> StreamPool::create(Priority Level) {
  const Result<StreamId> Id = Dev.backend().createStream(Dev.id(), Level);
  if (Id.failed())
    return Id.status();
  return std::make_unique<Stream>(Dev, *Id, Level, Logs, Busy);
}

Result<Stream *> StreamPool::lease(Priority Level, bool MayBeBusy) {
  if (Stream *Reused = takeSpare(Level, MayBeBusy))
    return Reused;
  Result<std::unique_ptr<Stream>> Made = create(Level);
  if (Made.failed())
    return Made.status();
  const std::lock_guard Lock(Mutex);
  return Streams.emplace_back(std::move(*Made)).get();
}

void StreamPool::giveBack(Stream &Leased) {
  const std::lock_guard Lock(Mutex);
  Spare.push_back(&Leased);
}

Result<Stream *> StreamPool::adopt(void *Native) {
  NativeHandles &Handles = *Dev.backend().nativeHandles();
  const std::lock_guard Lock(Mutex);
  for (const std::unique_ptr<Stream> &Each : Streams)
    if (Handles.nativeStream(Each->id()) == Native)
      return Each.get();
  const Result<StreamId> Id = Handles.adoptStream(Dev.id(), Native);
  if (Id.failed())
    return Id.status();
  return Streams.emplace_back(std::make_unique<Stream>(Dev, *Id, Priority::Normal, Logs, Busy))
      .get();
}

Result<MarkerId> StreamPool::firedMarker() {
  MarkerId Known = Fired;
  if (Known != MarkerId{})
    return Known;
  const Result<Stream *> Idle = lease(Priority::Normal, /*MayBeBusy=*/false);
  if (Idle.failed())
    return Idle.status();
  const Result<MarkerId> Made = Dev.backend().record((*Idle)->id(), /*Timed=*/false);
  giveBack(**Idle);
  if (Made.failed())
    return Made;
  const Status Awaited = Dev.backend().wait(*Made);
  if (!Awaited.failed() && Fired.compare_exchange_strong(Known, *Made))
    return Made;
  Dev.backend().release(*Made);
  return Awaited.failed() ? Awaited : Result<MarkerId>(Known);
}

bool StreamPool::isIdle() { return std::ranges::all_of(busyStreams(), &Stream::isIdle); }

bool StreamPool::hasStreams() {
  const std::lock_guard Lock(Mutex);
  return !Streams.empty();
}

void StreamPool::dropTails() {
  for (const std::unique_ptr<Stream> &Each : Streams)
    Each->dropTail();
}

} // namespace falx

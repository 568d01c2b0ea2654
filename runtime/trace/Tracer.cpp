#include "runtime/trace/Tracer.h"

#include "runtime/platform/DeviceClock.h"
#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/trace/Describe.h"

#include <algorithm>
#include <cstring>

#include <unistd.h>

namespace falx {

using namespace trace;

/// About 300 MB of memory, and as much JSON as a browser can load.
static constexpr std::size_t MaxSpans = 1'000'000;
/// How many commands go to streams between two looks for those that are complete.
static constexpr std::size_t CollectionInterval = 256;
static constexpr std::size_t AccessorTrack = 0;
static constexpr const char *HostGroup = "Host";

std::unique_ptr<Tracer> Tracer::open(Runtime &Owner) {
  if (Owner.options().TraceFile.empty() && Owner.options().GraphFile.empty())
    return nullptr;
  std::unique_ptr<Tracer> Made(new Tracer(Owner));
  return Made->TimelineFile.Stream || Made->GraphFile.Stream ? std::move(Made) : nullptr;
}

Tracer::Tracer(Runtime &Owner)
    : Owner(Owner), TimelineFile(openFile("FALX_TRACE", Owner.options().TraceFile)),
      GraphFile(openFile("FALX_TRACE_GRAPH", Owner.options().GraphFile)) {
  Recorded.Origin = hostTime();
  Recorded.Tracks.push_back({Track::Accessors, HostGroup, "host accessors"});
}

Tracer::File Tracer::openFile(const char *Variable, std::string Path) const {
  if (Path.empty())
    return {};
  for (std::size_t At; (At = Path.find("%p")) != std::string::npos;)
    Path.replace(At, 2, std::to_string(::getpid()));
  std::FILE *const Opened = std::fopen(Path.c_str(), "we");
  if (!Opened)
    Owner.options().Warn("cannot write the trace " + Path + ": " + std::strerror(errno) + ". Set " +
                         Variable + " to a file in a folder that exists and is writable.");
  return {std::move(Path), Opened};
}

void Tracer::closeFile(const File &Written) const {
  const bool HadError = std::ferror(Written.Stream) != 0;
  if (std::fclose(Written.Stream) != 0 || HadError)
    Owner.options().Warn("the trace " + Written.Path + " is incomplete: " + std::strerror(errno));
}

SpanId Tracer::add(Span New) {
  if (Closed || Recorded.Spans.size() == MaxSpans)
    return 0;
  New.TrackIndex = threadTrack();
  New.Begin = hostTime();
  Recorded.Spans.push_back(std::move(New));
  return Recorded.Spans.size();
}

Span *Tracer::find(SpanId Id) { return Id != 0 && !Closed ? &Recorded[Id] : nullptr; }

std::size_t Tracer::threadTrack() {
  static thread_local const pid_t Thread = ::gettid();
  const auto [Known, IsNew] = ThreadTracks.try_emplace(Thread, Recorded.Tracks.size());
  if (IsNew) {
    // A thread's own name is cut to 15 bytes, perhaps within a character.
    char Name[16] = {};
    pthread_getname_np(pthread_self(), Name, sizeof Name);
    std::ranges::replace_if(Name, [](unsigned char Byte) { return Byte > '~'; }, '?');
    Recorded.Tracks.push_back({Track::Thread, HostGroup, Name + (' ' + std::to_string(Thread))});
  }
  return Known->second;
}

std::size_t Tracer::streamTrack(const Command &Issued) {
  const auto [Known, IsNew] = StreamTracks.try_emplace(Issued.Place.Lane, Recorded.Tracks.size());
  if (IsNew) {
    const std::string Group = describe(*Issued.Where);
    const auto Earlier = std::ranges::count(Recorded.Tracks, Group, &Track::Group);
    Recorded.Tracks.push_back({Track::Stream, Group, "stream " + std::to_string(Earlier)});
  }
  return Known->second;
}

SpanId Tracer::begin(const char *Category, std::string Name, std::string Details) {
  const std::lock_guard Lock(Mutex);
  return add({Category, std::move(Name), std::move(Details)});
}

void Tracer::end(SpanId Id) {
  const std::lock_guard Lock(Mutex);
  if (Span *Open = find(Id))
    Open->End = hostTime();
}

void Tracer::nameKernel(const LoadedKernel &Code, std::string Name, std::string Location) {
  const std::lock_guard Lock(Mutex);
  Kernels[&Code] = {std::move(Name), std::move(Location)};
}

void Tracer::addCommand(Command &Claimed) {
  Span New = describe(Claimed);
  New.IsCommand = true;
  New.Submission = Claimed.Traced;
  for (const Dependency &Each : Claimed.dependencies())
    if (Each.On->Traced != 0)
      New.After.push_back({Each.On->Traced, Each.Why == Reason::Result});
  {
    const std::lock_guard Lock(Mutex);
    if (const auto *Launched = std::get_if<KernelWork>(&Claimed.Job)) {
      const KernelName &Named = Kernels[Launched->Kernel];
      New.Name = Named.Name;
      New.Details += Named.Location.empty() ? "" : ", at " + Named.Location;
    }
    if (Span *Submitting = find(New.Submission))
      Submitting->Name += ' ' + New.Name;
    Claimed.Traced = add(std::move(New));
    if (Span *Own = find(Claimed.Traced); Own && Claimed.RunsOn == Runner::User)
      Own->TrackIndex = AccessorTrack;
  }
  if (Claimed.Traced != 0 && !Claimed.Times && TimelineFile.Stream &&
      Claimed.RunsOn == Runner::Stream && Claimed.Where->clock().isUsable())
    Claimed.Times = std::make_unique<Profile>();
}

void Tracer::follow(Command &Issued) {
  const std::uint64_t ClockOffset = Issued.Times ? Issued.Where->clock().now() - hostTime() : 0;
  {
    const std::lock_guard Lock(Mutex);
    Span *Own = find(Issued.Traced);
    if (!Own)
      return;
    // Without markers, the span stays a tick at the time of the call.
    Own->TrackIndex = streamTrack(Issued);
    Own->End = Own->Begin;
    if (!Issued.Times)
      return;
    Backlog.push_back({&Issued, ClockOffset});
    if (Backlog.size() % CollectionInterval != 0)
      return;
  }
  collect();
}

/// Reads the times of the oldest commands, up to the first that is not complete.
void Tracer::collect() {
  for (;;) {
    std::unique_lock Lock(Mutex);
    if (Backlog.empty())
      return;
    InFlight Oldest = std::move(Backlog.front());
    Backlog.pop_front();
    Lock.unlock();
    Command &Issued = *Oldest.Issued;
    if (!Owner.scheduler().poll(Issued)) {
      Lock.lock();
      return Backlog.push_front(std::move(Oldest));
    }
    const Result<std::uint64_t> Begin = Issued.Where->backend().firedAt(Issued.Times->StartMarker);
    const Result<std::uint64_t> End = Issued.Where->backend().firedAt(Issued.Times->EndMarker);
    const std::lock_guard Again(Mutex);
    if (Span *Own = find(Issued.Traced); Own && !Begin.failed() && !End.failed()) {
      // The clocks agree only roughly. Where the device's is early, the span keeps its length.
      Own->Begin = std::max(Own->Begin, *Begin - Oldest.ClockOffset);
      Own->End = Own->Begin + (std::max(*Begin, *End) - *Begin);
    }
  }
}

void Tracer::beginOnHost(const Command &Claimed) {
  const std::lock_guard Lock(Mutex);
  if (Span *Own = find(Claimed.Traced)) {
    Own->TrackIndex = threadTrack();
    Own->Begin = hostTime();
  }
}

void Tracer::endOnHost(const Command &Claimed) {
  const std::lock_guard Lock(Mutex);
  if (Span *Own = find(Claimed.Traced)) {
    Own->End = hostTime();
    Own->HasFailed = Claimed.Failure.failed();
  }
}

void Tracer::close() {
  collect();
  std::deque<InFlight> Unfinished;
  {
    const std::lock_guard Lock(Mutex);
    if (std::exchange(Closed, true))
      return;
    Unfinished.swap(Backlog);
  }
  const std::uint64_t Now = hostTime();
  for (Span &Each : Recorded.Spans)
    if (Each.End == 0)
      Each.End = Now;
  if (Recorded.Spans.size() == MaxSpans)
    Owner.options().Warn("the trace holds only the first " + std::to_string(MaxSpans) +
                         " spans. Trace a shorter run to see the rest.");
  if (GraphFile.Stream) {
    writeGraph(Recorded, GraphFile.Stream);
    closeFile(GraphFile);
  }
  if (TimelineFile.Stream) {
    writeTimeline(Recorded, TimelineFile.Stream);
    closeFile(TimelineFile);
  }
}

void TraceScope::begin(const char *Category, std::string_view Name, std::string_view Details) {
  Id = Trace->begin(Category, std::string(Name), std::string(Details));
}

} // namespace falx

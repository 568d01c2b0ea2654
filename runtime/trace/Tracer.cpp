#include "runtime/trace/Tracer.h"

#include "runtime/support/Time.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <sys/syscall.h>
#include <unistd.h>

namespace falx {

using namespace trace;

/// About 300 MB of memory, and as much JSON as a browser can load.
static constexpr std::size_t MaxSpans = 1'000'000;
static constexpr std::size_t AccessorTrack = 0;
static constexpr const char *HostGroup = "Host";

std::unique_ptr<Tracer> Tracer::open(std::string TimelinePath, std::string GraphPath,
                                     const WarningHandler &Warn) {
  if (TimelinePath.empty() && GraphPath.empty())
    return nullptr;
  std::unique_ptr<Tracer> Made(new Tracer(std::move(TimelinePath), std::move(GraphPath), Warn));
  return Made->TimelineFile.Stream || Made->GraphFile.Stream ? std::move(Made) : nullptr;
}

Tracer::Tracer(std::string TimelinePath, std::string GraphPath, const WarningHandler &Warn)
    : Warn(Warn), TimelineFile(openFile("FALX_TRACE", std::move(TimelinePath))),
      GraphFile(openFile("FALX_TRACE_GRAPH", std::move(GraphPath))) {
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
    Warn("cannot write the trace " + Path + ": " + std::strerror(errno) + ". Set " + Variable +
         " to a file in a folder that exists and is writable.");
  return {std::move(Path), Opened};
}

void Tracer::closeFile(const File &Written) const {
  const bool HadError = std::ferror(Written.Stream) != 0;
  if (std::fclose(Written.Stream) != 0 || HadError)
    Warn("the trace " + Written.Path + " is incomplete: " + std::strerror(errno));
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
  // glibc has gettid only from 2.30.
  static thread_local const pid_t Thread = ::syscall(SYS_gettid);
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

SpanId Tracer::begin(const char *Category, std::string Name, std::string Details) {
  const std::lock_guard Lock(Mutex);
  return add({Category, std::move(Name), std::move(Details)});
}

void Tracer::end(SpanId Id, bool HasFailed) {
  const std::lock_guard Lock(Mutex);
  if (Span *Open = find(Id)) {
    Open->End = hostTime();
    Open->HasFailed = HasFailed;
  }
}

void Tracer::nameKernel(const LoadedKernel &Code, std::string Name, std::string Location) {
  const std::lock_guard Lock(Mutex);
  Kernels[&Code] = {std::move(Name), std::move(Location)};
}

SpanId Tracer::beginCommand(Span New, const LoadedKernel *Code, bool IsHostAccessor) {
  const std::lock_guard Lock(Mutex);
  if (Code) {
    const KernelName &Named = Kernels[Code];
    New.Name = Named.Name;
    New.Details += Named.Location.empty() ? "" : ", at " + Named.Location;
  }
  if (Span *Submitting = find(New.Submission))
    Submitting->Name += ' ' + New.Name;
  New.IsCommand = true;
  const SpanId Id = add(std::move(New));
  if (Span *Added = find(Id); Added && IsHostAccessor)
    Added->TrackIndex = AccessorTrack;
  return Id;
}

void Tracer::moveToThisThread(SpanId Id) {
  const std::lock_guard Lock(Mutex);
  if (Span *Moved = find(Id)) {
    Moved->TrackIndex = threadTrack();
    Moved->Begin = hostTime();
  }
}

void Tracer::moveToStream(SpanId Id, const void *Stream,
                          const std::function<std::string()> &DeviceName) {
  const std::lock_guard Lock(Mutex);
  Span *const Moved = find(Id);
  if (!Moved)
    return;
  const auto [Known, IsNew] = StreamTracks.try_emplace(Stream, Recorded.Tracks.size());
  if (IsNew) {
    const std::string Group = DeviceName();
    const auto Earlier = std::ranges::count(Recorded.Tracks, Group, &Track::Group);
    Recorded.Tracks.push_back({Track::Stream, Group, "stream " + std::to_string(Earlier)});
  }
  Moved->TrackIndex = Known->second;
  Moved->End = Moved->Begin;
}

void Tracer::setTimes(SpanId Id, std::uint64_t Begin, std::uint64_t Length) {
  const std::lock_guard Lock(Mutex);
  if (Span *Timed = find(Id)) {
    // The two clocks agree only roughly, and no command starts before it was issued.
    Timed->Begin = std::max(Timed->Begin, Begin);
    Timed->End = Timed->Begin + Length;
  }
}

void Tracer::close() {
  if (const std::lock_guard Lock(Mutex); std::exchange(Closed, true))
    return;
  const std::uint64_t Now = hostTime();
  for (Span &Each : Recorded.Spans)
    if (Each.End == 0)
      Each.End = Now;
  if (Recorded.Spans.size() == MaxSpans)
    Warn("the trace holds only the first " + std::to_string(MaxSpans) +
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

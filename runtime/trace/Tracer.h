// Records what a program does, for FALX_TRACE and FALX_TRACE_GRAPH. See docs/using/tracing.md.
#pragma once

#include "runtime/scheduler/Command.h"
#include "runtime/trace/Timeline.h"

#include <map>
#include <mutex>

namespace falx {

class Runtime;

/// A runtime has one only while it traces, so each hook costs the others a test of a null pointer.
/// Any thread may call any method, with no lock held.
class Tracer {
public:
  /// Opens the files now, as the program may change its directory. Null if none is asked for or
  /// none can be opened.
  static std::unique_ptr<Tracer> open(Runtime &Owner);

  /// Starts a span on the calling thread.
  trace::SpanId begin(const char *Category, std::string Name, std::string Details = {});
  void end(trace::SpanId Id);

  /// What to call the launches of `Code`. `Location` may be empty.
  void nameKernel(const LoadedKernel &Code, std::string Name, std::string Location);

  /// The command's dependencies are settled, and it still has its work. Its span takes the place of
  /// that of its submission in Command::Traced, and it is given markers if it goes to a stream.
  void addCommand(Command &Claimed);
  /// The command has gone to a stream. It is held until its markers can be read.
  void follow(Command &Issued);
  /// The calling thread carries out the command from now on.
  void beginOnHost(const Command &Claimed);
  /// That work is done, or the host accessor is released.
  void endOnHost(const Command &Claimed);

  /// Writes the files. Later calls record nothing. The streams are idle and the drivers loaded.
  void close();

private:
  struct File {
    std::string Path;
    std::FILE *Stream = nullptr;
  };
  struct InFlight {
    Ref<Command> Issued;
    /// Device time less host time, modulo 2^64.
    std::uint64_t ClockOffset = 0;
  };
  struct KernelName {
    std::string Name, Location;
  };

  explicit Tracer(Runtime &Owner);
  File openFile(const char *Variable, std::string Path) const;
  void closeFile(const File &Written) const;
  void collect();

  // These need the lock.
  trace::SpanId add(trace::Span New);
  trace::Span *find(trace::SpanId Id);
  std::size_t threadTrack();
  std::size_t streamTrack(const Command &Issued);

  Runtime &Owner;
  const File TimelineFile, GraphFile;

  std::mutex Mutex;
  bool Closed = false;
  trace::Timeline Recorded;
  std::map<pid_t, std::size_t> ThreadTracks;
  std::map<const Stream *, std::size_t> StreamTracks;
  std::map<const LoadedKernel *, KernelName> Kernels;
  std::deque<InFlight> Backlog;
};

/// A span that lasts as long as its scope.
class TraceScope {
public:
  /// `Trace` may be null.
  TraceScope(Tracer *Trace, const char *Category, std::string_view Name,
             std::string_view Details = {})
      : Trace(Trace) {
    if (Trace) [[unlikely]]
      begin(Category, Name, Details);
  }
  TraceScope(const TraceScope &) = delete;
  ~TraceScope() {
    if (Trace) [[unlikely]]
      Trace->end(Id);
  }

  trace::SpanId id() const { return Id; }

private:
  void begin(const char *Category, std::string_view Name, std::string_view Details);

  Tracer *const Trace;
  trace::SpanId Id = 0;
};

} // namespace falx

// Records what a program does, for FALX_TRACE and FALX_TRACE_GRAPH. See docs/using/tracing.md.
#pragma once

#include "runtime/support/Warning.h"
#include "runtime/trace/Timeline.h"

#include <map>
#include <memory>
#include <mutex>

namespace falx {

struct LoadedKernel;

/// A runtime has one only while it traces, so each hook costs the others a test of a null pointer.
/// Any thread may call any method. Span 0 stands for none, and changing it does nothing.
class Tracer {
public:
  /// Opens the files now, as the program may change its directory. An empty path asks for no file.
  /// Null if none is asked for or none can be opened.
  static std::unique_ptr<Tracer> open(std::string TimelinePath, std::string GraphPath,
                                      const WarningHandler &Warn);

  /// Whether the spans' times are written, and not only the graph of commands.
  bool writesTimeline() const { return TimelineFile.Stream != nullptr; }

  /// Starts a span on the calling thread.
  trace::SpanId begin(const char *Category, std::string Name, std::string Details = {});
  void end(trace::SpanId Id, bool HasFailed = false);

  /// What to call the launches of `Code`. `Location` may be empty.
  void nameKernel(const LoadedKernel &Code, std::string Name, std::string Location);
  /// Starts the span of a command, which launches `Code` unless that is null.
  trace::SpanId beginCommand(trace::Span New, const LoadedKernel *Code, bool IsHostAccessor);
  /// Starts the span again, now and on the calling thread.
  void moveToThisThread(trace::SpanId Id);
  /// Puts the span, with no length yet, on the track of `Stream`, which any unique address names.
  void moveToStream(trace::SpanId Id, const void *Stream,
                    const std::function<std::string()> &DeviceName);
  /// Gives the span the times that a device measured, converted to the host's clock.
  void setTimes(trace::SpanId Id, std::uint64_t Begin, std::uint64_t Length);

  /// Writes the files. Later calls record nothing.
  void close();
  /// For the child of a fork: records nothing more, and leaves the files to the parent.
  void abandon() { Closed = true; }

private:
  struct File {
    std::string Path;
    std::FILE *Stream = nullptr;
  };
  struct KernelName {
    std::string Name, Location;
  };

  Tracer(std::string TimelinePath, std::string GraphPath, const WarningHandler &Warn);
  File openFile(const char *Variable, std::string Path) const;
  void closeFile(const File &Written) const;

  // These need the lock.
  trace::SpanId add(trace::Span New);
  trace::Span *find(trace::SpanId Id);
  std::size_t threadTrack();

  const WarningHandler &Warn;
  const File TimelineFile, GraphFile;

  std::mutex Mutex;
  bool Closed = false;
  trace::Timeline Recorded;
  std::map<pid_t, std::size_t> ThreadTracks;
  std::map<const void *, std::size_t> StreamTracks;
  std::map<const LoadedKernel *, KernelName> Kernels;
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

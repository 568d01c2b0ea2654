// What a trace holds, and the two forms in which it is written.
#pragma once

#include <cstdint>
#include <cstdio>
#include <deque>
#include <string>
#include <vector>

namespace falx::trace {

/// Counts from 1 in Timeline::Spans. Zero is no span.
using SpanId = std::uint32_t;

struct Track {
  enum Kind {
    /// Its spans nest.
    Thread,
    /// Its spans follow each other.
    Stream,
    /// Its spans overlap at will.
    Accessors
  } Holds = Thread;
  /// "Host", or a device.
  std::string Group;
  std::string Name;
};

struct Arrow {
  /// Always an earlier span.
  SpanId From = 0;
  /// Whether the target uses what the source made, and does not merely keep behind it.
  bool CarriesResult = false;
};

struct Span {
  const char *Category = "";
  std::string Name = {};
  /// Sizes and the like, as a phrase.
  std::string Details = {};
  std::size_t TrackIndex = 0;
  /// Nanoseconds on the host's clock.
  std::uint64_t Begin = 0, End = 0;
  /// A node of the command graph, and not a call that the program made.
  bool IsCommand = false;
  bool HasFailed = false;
  SpanId Submission = 0;
  std::vector<Arrow> After = {};
};

struct Timeline {
  Span &operator[](SpanId Id) { return Spans[Id - 1]; }

  /// The time that the files show as zero.
  std::uint64_t Origin = 0;
  std::vector<Track> Tracks;
  std::deque<Span> Spans;
};

/// The JSON that Perfetto and chrome://tracing read. It first mends what rounding and the
/// conversion between clocks have put out of order.
void writeTimeline(Timeline &Recorded, std::FILE *Out);
/// The commands and their dependencies, for Graphviz.
void writeGraph(const Timeline &Recorded, std::FILE *Out);

} // namespace falx::trace

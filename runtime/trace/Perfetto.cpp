// Writes a timeline in the Trace Event Format.
#include "runtime/trace/Timeline.h"

#include <algorithm>
#include <cinttypes>

namespace falx::trace {
namespace {

std::string quoted(std::string_view Text) {
  std::string Quoted = "\"";
  for (const unsigned char Byte : Text) {
    char Escape[8];
    if (Byte >= ' ' && Byte != '"' && Byte != '\\')
      Quoted += static_cast<char>(Byte);
    else
      Quoted.append(Escape, std::snprintf(Escape, sizeof Escape, "\\u%04x", Byte));
  }
  return Quoted += '"';
}

/// Viewers drop an arrow that points back in time, and a span that half overlaps its neighbour.
void straighten(Timeline &Recorded) {
  std::vector<std::vector<Span *>> ByTrack(Recorded.Tracks.size());
  for (Span &Each : Recorded.Spans) {
    std::uint64_t Earliest = Each.Submission ? Recorded[Each.Submission].Begin + 1 : 0;
    for (const Arrow &Edge : Each.After)
      Earliest = std::max(Earliest, Recorded[Edge.From].End);
    if (Recorded.Tracks[Each.TrackIndex].Holds == Track::Stream) {
      Each.Begin = std::max(Each.Begin, Earliest);
      ByTrack[Each.TrackIndex].push_back(&Each);
    }
    Each.End = std::max(Each.End, Each.Begin + 1);
  }
  for (std::vector<Span *> &Row : ByTrack) {
    std::ranges::sort(Row, {}, [](const Span *Each) { return std::pair(Each->Begin, Each->End); });
    for (std::size_t Index = 1; Index < Row.size(); ++Index) {
      Row[Index]->Begin = std::max(Row[Index]->Begin, Row[Index - 1]->End);
      Row[Index]->End = std::max(Row[Index]->End, Row[Index]->Begin + 1);
    }
  }
}

/// Gives host accessors that are held at the same time a track each.
void spreadAccessors(Timeline &Recorded) {
  struct Row {
    std::size_t TrackIndex;
    std::uint64_t End;
  };
  std::vector<Row> Rows;
  for (Span &Each : Recorded.Spans) {
    if (Recorded.Tracks[Each.TrackIndex].Holds != Track::Accessors)
      continue;
    auto Free = std::ranges::find_if(Rows, [&](const Row &Used) { return Used.End <= Each.Begin; });
    if (Free == Rows.end()) {
      Free = Rows.insert(Free, {Rows.empty() ? Each.TrackIndex : Recorded.Tracks.size(), 0});
      if (Rows.size() > 1)
        Recorded.Tracks.push_back(Recorded.Tracks[Each.TrackIndex]);
    }
    Each.TrackIndex = Free->TrackIndex;
    Free->End = Each.End;
  }
}

class Writer {
public:
  Writer(Timeline &Recorded, std::FILE *Out) : Recorded(Recorded), Out(Out) {}

  void write() {
    std::fputs(R"({"displayTimeUnit":"ns","traceEvents":[)", Out);
    for (std::size_t Index = 0; Index < Recorded.Tracks.size(); ++Index)
      writeTrack(Index);
    for (const Span &Each : Recorded.Spans) {
      writeSpan(Each);
      if (Each.Submission)
        writeArrow("submit", Recorded[Each.Submission], Each);
      for (const Arrow &Edge : Each.After)
        writeArrow(Edge.CarriesResult ? "result" : "order", Recorded[Edge.From], Each);
    }
    std::fputs("\n]}\n", Out);
  }

private:
  /// Microseconds, with no floating point, which the program's locale could change.
  void writeTime(const char *Key, std::uint64_t Nanoseconds) {
    std::fprintf(Out, R"(,"%s":%)" PRIu64 ".%03" PRIu64, Key, Nanoseconds / 1000,
                 Nanoseconds % 1000);
  }

  /// Viewers show a group as a process and a track as a thread. Their numbers must all differ.
  void open(const char *Phase, const std::string &Name, std::size_t TrackIndex) {
    std::fprintf(Out, R"(%s{"ph":"%s","name":%s,"pid":%zu,"tid":%zu)", Separator, Phase,
                 quoted(Name).c_str(), 1 + GroupOf[TrackIndex],
                 1 + Recorded.Tracks.size() + TrackIndex);
    Separator = ",\n";
  }

  void writeTrack(std::size_t Index) {
    const Track &Each = Recorded.Tracks[Index];
    GroupOf.push_back(std::ranges::find(Recorded.Tracks, Each.Group, &Track::Group) -
                      Recorded.Tracks.begin());
    const auto Label = [&](const char *Kind, const std::string &Text) {
      open("M", Kind, Index);
      std::fprintf(Out, R"(,"args":{"name":%s}})", quoted(Text).c_str());
    };
    if (GroupOf.back() == Index)
      Label("process_name", Each.Group);
    Label("thread_name", Each.Name);
  }

  void writeSpan(const Span &Each) {
    open("X", Each.Name, Each.TrackIndex);
    std::fprintf(Out, R"(,"cat":"%s")", Each.Category);
    writeTime("ts", Each.Begin - Recorded.Origin);
    writeTime("dur", Each.End - Each.Begin);
    if (!Each.Details.empty() || Each.HasFailed)
      std::fprintf(Out, R"(,"args":{"details":%s%s})", quoted(Each.Details).c_str(),
                   Each.HasFailed ? R"(,"failed":true)" : "");
    std::fputc('}', Out);
  }

  /// Each end attaches to the innermost span that holds its time.
  void writeArrow(const char *Kind, const Span &From, const Span &To) {
    ++Arrows;
    for (const Span *End : {&From, &To}) {
      open(End == &From ? "s" : "f", Kind, End->TrackIndex);
      writeTime("ts", End->Begin - Recorded.Origin);
      std::fprintf(Out, R"(,"cat":"arrow","id":%zu,"bp":"e"})", Arrows);
    }
  }

  Timeline &Recorded;
  std::FILE *const Out;
  /// For each track, the first of its group.
  std::vector<std::size_t> GroupOf;
  const char *Separator = "\n";
  std::size_t Arrows = 0;
};

} // namespace

void writeTimeline(Timeline &Recorded, std::FILE *Out) {
  straighten(Recorded);
  spreadAccessors(Recorded);
  Writer(Recorded, Out).write();
}

} // namespace falx::trace

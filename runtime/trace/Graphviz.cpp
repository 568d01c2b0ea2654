// Writes the commands of a timeline in the DOT language.
#include "runtime/trace/Timeline.h"

namespace falx::trace {

/// In a label, Graphviz gives a meaning to backslashes and to HTML's entities.
static std::string escaped(std::string_view Text) {
  std::string Label;
  for (const char Letter : Text) {
    if (Letter == '"' || Letter == '\\')
      Label += '\\';
    Label += Letter;
    if (Letter == '&')
      Label += "amp;";
  }
  return Label;
}

void writeGraph(const Timeline &Recorded, std::FILE *Out) {
  std::fputs("digraph commands {\n  node [shape=box, fontname=\"sans-serif\"];\n", Out);
  SpanId Id = 0;
  for (const Span &Each : Recorded.Spans) {
    ++Id;
    if (!Each.IsCommand)
      continue;
    std::string Label = escaped(Each.Name);
    for (const std::string &Line : {Each.Details, Recorded.Tracks[Each.TrackIndex].Group})
      if (!Line.empty())
        Label += "\\n" + escaped(Line);
    std::fprintf(Out, "  c%u [label=\"%s\"%s%s];\n", Id, Label.c_str(),
                 Each.Submission ? "" : ", style=rounded", Each.HasFailed ? ", color=red" : "");
    for (const Arrow &Edge : Each.After)
      std::fprintf(Out, "  c%u -> c%u%s;\n", Edge.From, Id,
                   Edge.CarriesResult ? "" : " [style=dashed]");
  }
  std::fputs("}\n", Out);
}

} // namespace falx::trace

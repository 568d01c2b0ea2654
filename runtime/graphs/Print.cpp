#include "runtime/graphs/Print.h"

#include "runtime/trace/Timeline.h"

#include <cstring>

namespace falx {

static const char *typeName(falx_node_type Type) {
  static constexpr const char *Names[] = {"empty",   "sub-graph", "kernel",        "memcpy",
                                          "memset",  "fill",      "prefetch",      "advice",
                                          "barrier", "host task", "native command"};
  return Names[Type];
}

Status printGraph(const std::vector<OpenNode> &All, const std::string &Path, bool Verbose) {
  if (!Path.ends_with(".dot"))
    return {FALX_ERRC_INVALID,
            "cannot print a graph to " + Path + ": the only format is DOT. End the name in .dot."};
  // A graph is drawn as the commands of a trace are.
  trace::Timeline Drawn;
  Drawn.Tracks.emplace_back();
  for (const OpenNode &Each : All) {
    const std::string Kernel = Each.Recorded->kernelName();
    trace::Span &Box = Drawn.Spans.emplace_back();
    Box.Name = Kernel.empty() ? typeName(Each.Type) : Kernel;
    Box.Details = Verbose ? Each.Recorded->sizes() : "";
    Box.IsCommand = true;
    for (const std::size_t Earlier : Each.Predecessors)
      Box.After.push_back({static_cast<trace::SpanId>(Earlier + 1), /*CarriesResult=*/true});
  }

  const auto Failure = [&] {
    return Status(FALX_ERRC_INVALID, "cannot print a graph to " + Path + ": " +
                                         std::strerror(errno) +
                                         ". Name a file in a folder that exists and is writable.");
  };
  std::FILE *const Out = std::fopen(Path.c_str(), "we");
  if (!Out)
    return Failure();
  trace::writeGraph(Drawn, Out);
  const bool HadError = std::ferror(Out) != 0;
  return std::fclose(Out) != 0 || HadError ? Failure() : Status::ok();
}

} // namespace falx

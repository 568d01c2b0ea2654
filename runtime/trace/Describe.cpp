#include "runtime/trace/Describe.h"

#include "runtime/platform/DeviceFilter.h"
#include "runtime/platform/Platform.h"

namespace falx::trace {

static std::string bytes(std::size_t Count) { return std::to_string(Count) + " bytes"; }

/// In the order of the SYCL dimensions, without the leading ones that are unused: "4 x 64".
template <typename T> static std::string sizes(const T (&ByAxis)[3], unsigned Axes) {
  std::string Text;
  while (Axes-- != 0)
    Text += std::to_string(ByAxis[Axes]) + (Axes != 0 ? " x " : "");
  return Text;
}

static std::string shapeOf(const KernelWork &Kernel) {
  const format::Grid &Shape = Kernel.Shape;
  unsigned Axes = 3;
  while (Axes > 1 && Shape.Extent[Axes - 1] == 1 && Shape.GroupSize[Axes - 1] == 1)
    --Axes;
  if (Kernel.Kind == FALX_KERNEL_SINGLE_TASK)
    return "single task";
  if (Kernel.Kind == FALX_KERNEL_RANGE)
    return sizes(Shape.Extent, Axes) + " work-items";
  const std::size_t Local = Shape.LocalBytes + Kernel.Kernel->Facts.StaticLocalBytes;
  return sizes(Shape.Extent, Axes) + " groups of " + sizes(Shape.GroupSize, Axes) +
         (Local != 0 ? ", " + bytes(Local) + " of local memory" : "");
}

static std::string placeOf(const CopySide &Side) {
  switch (Side.Kind) {
  case FALX_USM_DEVICE:
    return "device " + std::to_string(Side.Device);
  case FALX_USM_HOST:
    return "host USM";
  case FALX_USM_SHARED:
    return "shared USM";
  default:
    return "pageable host memory";
  }
}

static std::string detailsOf(const Work &Job) {
  std::size_t Total = 0;
  if (const auto *Kernel = std::get_if<KernelWork>(&Job))
    return shapeOf(*Kernel);
  if (const auto *Copies = std::get_if<CopyWork>(&Job); Copies && !Copies->Parts.empty()) {
    for (const Copy &Part : Copies->Parts)
      Total += Part.RowBytes * Part.Rows * Part.Slices;
    return bytes(Total) + " from " + placeOf(Copies->Parts[0].From) + " to " +
           placeOf(Copies->Parts[0].To);
  }
  if (const auto *Fills = std::get_if<FillWork>(&Job); Fills && !Fills->Parts.empty()) {
    for (const FillWork::Part &Part : Fills->Parts)
      Total += Part.Bytes;
    return bytes(Total) + " of " + placeOf(Fills->Parts[0].To);
  }
  if (const auto *Advice = std::get_if<Hint>(&Job))
    return (Advice->Advice ? "advice for " : "prefetch of ") + bytes(Advice->Bytes);
  return {};
}

Span describe(const Command &Subject) {
  Span Described{kindName(Subject.Kind), kindName(Subject.Kind), detailsOf(Subject.Job)};
  if (const Holder *Accessor = Subject.HeldBy.get())
    Described.Details = (Accessor->Writes ? "writes " : "reads ") + bytes(Accessor->Bytes);
  return Described;
}

std::string describe(const Device &Where) {
  return std::string(backendName(Where.backend().facts().Platform.backend)) + ':' +
         std::to_string(Where.id()) + ' ' + Where.facts().name;
}

} // namespace falx::trace
